"""The pane beside the results, which is about the selected hit."""
