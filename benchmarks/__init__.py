"""Our code and its peers, side by side. Run by `make benchmark`."""
