"""What a crawl learns about a site apart from its pages."""

from .shape import Shape


class BrokenLink(Shape):
    url: str
    status: int
    """404 or 410; 200 for a page that only says it was not found."""
    found_on: str = ""
    """A page that links to it, else the sitemap or llms.txt that lists it."""


class OwnLlmsTxt(Shape):
    """The llms.txt that the site itself serves."""

    url: str
    text: str
    """Its first 20,000 characters."""
    links: int = 0
    """How many of its links lead into the site."""
    working_links: int = 0
    broken_links: tuple[str, ...] = ()
    """A link that is neither working nor broken was not tried."""


class SiteSurvey(Shape):
    robots_txt: str = ""
    sitemaps: tuple[str, ...] = ()
    """The URLs of the sitemaps that could be read."""
    broken_sitemaps: tuple[str, ...] = ()
    """Named by robots.txt or an index, but missing, unreadable or past a limit."""
    sitemap_pages: int = 0
    """How many URLs the sitemaps list."""
    llms_txt: OwnLlmsTxt | None = None
    offers_markdown: bool = False
    """A page or llms.txt links to a Markdown version, or the home page is sent as one if asked."""
    needs_javascript: tuple[str, ...] = ()
    """Pages whose HTML lacks their content, whether or not a browser then read them."""
    not_rendered: tuple[str, ...] = ()
    """Pages that were due to be read in a browser, and were not."""
    render_problem: str = ""
    """Why no browser could be used."""
    broken_links: tuple[BrokenLink, ...] = ()
    """At most 200."""
    soft_404: bool = False
    """The site answers 200 for a page that does not exist."""
    bot_checks: int = 0
    """How many pages were answered with a challenge in place of their content."""
    traps: tuple[str, ...] = ()
    """Endless families of URLs that were cut off, such as "filter trap: /shop?colour&size"."""
