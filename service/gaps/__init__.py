"""Asking the optional model for facts that the extractors did not find."""
