"""Running one crawl, with safe settings in place of Scrapy's defaults."""

import asyncio
import logging
from typing import Any

from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import default_settings

from ...core.errors import CrawlFailed
from ...core.product import USER_AGENT
from ...core.progress import OnProgress, ignore_progress
from ..limits import MAX_BODY_BYTES
from ..plan import CrawlPlan, CrawlReport, PageSink
from ..transport.browser import Browser
from ..transport.handler import HANG_UP
from .spider import SiteSpider

_HANDLER = "agentlayer.crawler.transport.handler.GuardedHandler"
_MIDDLEWARES = (
    "agentlayer.crawler.transport.credentials.CredentialsMiddleware",
    "scrapy.downloadermiddlewares.downloadtimeout.DownloadTimeoutMiddleware",
    "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware",
    "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware",
    "scrapy.downloadermiddlewares.retry.RetryMiddleware",
    "agentlayer.crawler.transport.pace.PaceMiddleware",
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware",
)
_OTHER_HOSTS = 16
"""Connections for the scripts that a rendered page loads from elsewhere."""


def scrapy_settings(plan: CrawlPlan) -> dict[str, Any]:
    config = plan.config
    return {
        "TWISTED_REACTOR_ENABLED": False,
        "SCHEDULER": "agentlayer.crawler.crawl.spider.FrontierScheduler",
        "ADDRESS_GUARD": plan.guard,
        "USER_AGENT": USER_AGENT,
        "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"},
        "CONCURRENT_REQUESTS": config.concurrency + _OTHER_HOSTS,
        "CONCURRENT_REQUESTS_PER_DOMAIN": config.concurrency,
        "DOWNLOAD_DELAY": 0,  # `Pace` keeps the time
        # Only these. The crawler follows redirects and reads robots.txt itself, since every hop
        # must pass the scope and the rules; cookies and the environment's proxy are not wanted.
        "DOWNLOADER_MIDDLEWARES_BASE": {},
        "DOWNLOADER_MIDDLEWARES": {name: rank for rank, name in enumerate(_MIDDLEWARES)},
        "DOWNLOAD_TIMEOUT": config.timeout_ms / 1000,
        "RETRY_TIMES": 1,
        "RETRY_HTTP_CODES": [202, *default_settings.RETRY_HTTP_CODES],
        "RETRY_EXCEPTIONS": [
            "scrapy.exceptions.DownloadFailedError",
            "scrapy.exceptions.ResponseDataLossError",
        ],
        # Callbacks yield no items, and Scrapy starts this many tasks for each reply.
        "CONCURRENT_ITEMS": 1,
        # Replies that wait to be parsed are bounded by the budget's concurrency.
        "SCRAPER_SLOT_MAX_ACTIVE_SIZE": config.concurrency * MAX_BODY_BYTES,
        "SPIDER_MIDDLEWARES_BASE": {},
        # No local files and no console port.
        "DOWNLOAD_HANDLERS_BASE": {},
        "DOWNLOAD_HANDLERS": {"http": _HANDLER, "https": _HANDLER},
        "EXTENSIONS_BASE": {},
        "REMOTE_CONTROL_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "DOWNLOAD_MAXSIZE": MAX_BODY_BYTES,
        "DOWNLOAD_WARNSIZE": 0,
    }


# What Scrapy would log about a URL is in the report.
logging.getLogger("scrapy").setLevel(logging.CRITICAL)


def crawl(
    plan: CrawlPlan, sink: PageSink, on_progress: OnProgress = ignore_progress
) -> CrawlReport:
    """Blocks until the crawl ends. Raises CrawlFailed if the site cannot be crawled at all."""
    return asyncio.run(_crawl(plan, sink, on_progress))


async def _crawl(plan: CrawlPlan, sink: PageSink, on_progress: OnProgress) -> CrawlReport:
    runner = AsyncCrawlerRunner(scrapy_settings(plan))
    crawler = runner.create_crawler(SiteSpider)
    browser = Browser(plan.browser_path, plan.config.timeout_ms / 1000)
    running = runner.crawl(crawler, plan, sink, on_progress, browser)
    try:
        # Scrapy swallows a cancellation, and half a crawl would pass for a whole one.
        await asyncio.shield(running)
        assert isinstance(crawler.spider, SiteSpider)
        return await crawler.spider.report()
    except asyncio.CancelledError:
        if isinstance(crawler.spider, SiteSpider):
            crawler.spider.fail(CrawlFailed("The crawl was stopped."))
        await crawler.signals.send_catch_log_async(HANG_UP)
        await browser.close()
        await running
        raise
    finally:
        await browser.close()
