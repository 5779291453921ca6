"""The PCA population model, and its comparison with parametric curves."""
