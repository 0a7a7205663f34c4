"""Handing a site's published files to the doors."""
