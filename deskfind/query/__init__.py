"""The query language: any string becomes a syntax tree, plus hints where it was unclear."""
