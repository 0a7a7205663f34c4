"""One crawl, from its start page to its report."""
