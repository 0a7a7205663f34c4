"""The files that agents read."""
