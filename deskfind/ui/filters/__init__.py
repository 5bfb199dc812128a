"""The side pane, for browsing by pointing."""
