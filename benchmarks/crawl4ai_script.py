"""Crawl4AI's HTTP-only crawl to Markdown, with delays off. Run it in an environment of its own."""

import asyncio
import sys

from crawl4ai import AsyncWebCrawler, CacheMode, CrawlerRunConfig
from crawl4ai.async_crawler_strategy import AsyncHTTPCrawlerStrategy
from crawl4ai.deep_crawling import BFSDeepCrawlStrategy, FilterChain, URLPatternFilter


async def main(url: str, pages: int) -> None:
    same_site = FilterChain([URLPatternFilter(f"{url}*")])
    config = CrawlerRunConfig(
        deep_crawl_strategy=BFSDeepCrawlStrategy(50, filter_chain=same_site, max_pages=pages),
        cache_mode=CacheMode.DISABLED,
        mean_delay=0,
        max_range=0,
        verbose=False,
    )
    async with AsyncWebCrawler(crawler_strategy=AsyncHTTPCrawlerStrategy()) as crawler:
        print(sum(result.success for result in await crawler.arun(url, config=config)))


asyncio.run(main(sys.argv[1], int(sys.argv[2])))
