"""Reading the terms that a business sets."""
