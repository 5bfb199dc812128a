"""Search by meaning: passages, their vectors, and the models that make and compare them."""
