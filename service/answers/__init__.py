"""Searching and asking a site."""
