"""What the indexer is doing, and what went wrong."""
