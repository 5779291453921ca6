"""Growth mixtures: classes of curves, checked by latent classes, and rules that tell the class early."""
