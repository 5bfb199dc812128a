"""Where deskfind keeps things, and the files that the user's own choices are kept in."""
