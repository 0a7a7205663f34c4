"""What a crawl learns about a site apart from its pages."""

from .shape import Shape


class SiteSurvey(Shape):
    robots_txt: str = ""
    sitemap_pages: int = 0
    """How many URLs the sitemaps list."""
