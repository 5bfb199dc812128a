"""Keeps the index equal to the disk: scans, watches, and runs the workers that read."""
