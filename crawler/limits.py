"""What a site may cost. docs/crawling.md states each of these."""

from ..core.site import CrawlConfig

MAX_BODY_BYTES = 20 * 2**20
MAX_HEADERS, MAX_HEADER_BYTES = 300, 64 * 2**10
MAX_ELEMENTS = 100_000
MAX_ATTRIBUTES = 500
MAX_REDIRECTS = 10
MAX_ROBOTS_BYTES = 512 * 2**10
MAX_LLMS_TXT_BYTES = 2**20
MAX_URLS = 150_000
MAX_LINKS_PER_PAGE = 20_000

MAX_SITEMAPS = 50
MAX_SITEMAP_BYTES = 50 * 2**20
MAX_SITEMAP_NESTING = 3
MAX_LISTED_URLS = 100_000

MAX_CATALOGUE_PRODUCTS = 10_000
MAX_CATALOGUE_VARIANTS = 50_000
MAX_CATALOGUE_PAGES = 600
MAX_VARIANTS_PER_PRODUCT = 250

MAX_WAIT_SECONDS = 120
"""The longest `Retry-After` or `Crawl-delay` that is waited for."""

MAX_STYLESHEETS = 100
MAX_STYLESHEET_BYTES = 2 * 2**20
MAX_STYLESHEET_BYTES_PER_PAGE = 4 * 2**20

MAX_RENDER_REQUESTS = 200
MAX_RENDER_BYTES = 50 * 2**20


def max_run_seconds(config: CrawlConfig) -> float:
    return 30 * 60 + config.max_pages * (2 + config.delay_ms / 1000)


def max_attempts(config: CrawlConfig) -> int:
    """The most requests for pages in a run, since errors and redirects cost no page budget."""
    return 4 * config.max_pages + 50
