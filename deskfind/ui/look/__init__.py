"""Colours, type, icons and the controls that all panes share."""
