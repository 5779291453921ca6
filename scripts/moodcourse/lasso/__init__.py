"""The one penalised path solver, its cross-validation, and the mixed logistic refit."""
