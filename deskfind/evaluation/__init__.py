"""Scores the ranking models against relevance judgements."""
