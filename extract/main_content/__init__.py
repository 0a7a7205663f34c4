"""Telling a lone page's own text from what surrounds it."""
