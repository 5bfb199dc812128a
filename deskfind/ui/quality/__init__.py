"""How well each ranking model does on the user's own grades."""
