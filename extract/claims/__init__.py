"""Extractors: pure functions from a Document and a SiteContext to Claims."""
