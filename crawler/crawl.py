"""Running one crawl."""

import asyncio
import logging

from scrapy.crawler import AsyncCrawlerRunner

from ..core.errors import CrawlFailed
from ..core.progress import OnProgress, ignore_progress
from .plan import CrawlPlan, CrawlReport, PageSink
from .scrapy_settings import scrapy_settings
from .spider import SiteSpider
from .transport.browser import Browser
from .transport.handler import HANG_UP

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
