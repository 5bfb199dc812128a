"""The search field and the ways to fill it."""
