"""Words from text: the one analysis behind indexing, queries and highlighting."""
