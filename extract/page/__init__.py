"""The view of a page that the extractors share."""
