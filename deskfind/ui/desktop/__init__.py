"""Where the window meets the operating system."""
