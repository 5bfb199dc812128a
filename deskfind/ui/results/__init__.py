"""The list of hits and what can be done with them."""
