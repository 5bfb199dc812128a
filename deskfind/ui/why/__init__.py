"""The breakdown of a score."""
