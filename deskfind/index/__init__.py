"""The inverted index: immutable segments, listed by a manifest that changes atomically."""
