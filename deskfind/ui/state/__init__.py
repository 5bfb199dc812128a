"""What the panes show, kept current by work off the UI thread."""
