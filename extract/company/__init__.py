"""Reading what a page says about the organisation behind it."""
