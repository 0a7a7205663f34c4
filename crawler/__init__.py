"""Fetching a site with Scrapy."""
