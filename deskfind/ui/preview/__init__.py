"""A hit's pages, picture or text, with the matches marked."""
