"""Desktop search: fast, exact, and able to explain its ranking."""

__version__ = "0.1.0"
