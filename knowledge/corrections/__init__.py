"""Applying an owner's corrections to everything that is published."""
