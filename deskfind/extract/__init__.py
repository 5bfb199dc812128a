"""Text from files. Importing this package loads no format library."""
