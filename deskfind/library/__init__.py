"""The one front door, for the window, the command line and other programs."""
