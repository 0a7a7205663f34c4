"""A run: crawl, read, merge and publish one revision."""
