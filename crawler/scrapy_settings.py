"""Scrapy's settings for one crawl. Several of its defaults are unsafe on other people's sites."""

from typing import Any

from ..core.product import NAME, VERSION
from .limits import MAX_BODY_BYTES
from .plan import CrawlPlan

_HANDLER = "agentlayer.crawler.transport.handler.GuardedHandler"
_OTHER_HOSTS = 16
"""Connections for the scripts that a rendered page loads from elsewhere."""


def scrapy_settings(plan: CrawlPlan) -> dict[str, Any]:
    config = plan.config
    return {
        "TWISTED_REACTOR_ENABLED": False,
        "SCHEDULER": "agentlayer.crawler.scheduler.FrontierScheduler",
        "ADDRESS_GUARD": plan.guard,
        "USER_AGENT": f"{NAME}/{VERSION}",
        "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"},
        "CONCURRENT_REQUESTS": config.concurrency + _OTHER_HOSTS,
        "CONCURRENT_REQUESTS_PER_DOMAIN": config.concurrency,
        "DOWNLOAD_DELAY": 0,  # `Pace` keeps the time
        "DOWNLOADER_MIDDLEWARES": {
            "agentlayer.crawler.transport.credentials.CredentialsMiddleware": 310,
            "agentlayer.crawler.transport.pace.PaceMiddleware": 560,
        },
        "DOWNLOAD_TIMEOUT": config.timeout_ms / 1000,
        "RETRY_TIMES": 1,
        "RETRY_EXCEPTIONS": [
            "scrapy.exceptions.DownloadFailedError",
            "scrapy.exceptions.ResponseDataLossError",
        ],
        # The crawler handles these itself: every hop must pass the scope and robots.txt.
        "REDIRECT_ENABLED": False,
        "METAREFRESH_ENABLED": False,
        "ROBOTSTXT_OBEY": False,
        "SPIDER_MIDDLEWARES_BASE": {},
        # No local files, no proxy from the environment, no console port.
        "DOWNLOAD_HANDLERS_BASE": {},
        "DOWNLOAD_HANDLERS": {"http": _HANDLER, "https": _HANDLER},
        "HTTPPROXY_ENABLED": False,
        "EXTENSIONS_BASE": {},
        "REMOTE_CONTROL_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "COOKIES_ENABLED": False,
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        "DOWNLOAD_MAXSIZE": MAX_BODY_BYTES,
        "DOWNLOAD_WARNSIZE": 0,
    }
