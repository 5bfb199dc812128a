"""Finds, scores, orders and explains the documents that match a query."""
