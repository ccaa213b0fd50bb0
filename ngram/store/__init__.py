"""Models on disk: the model file, ARPA, the built-in models and the folder that keeps them."""
