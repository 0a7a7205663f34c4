"""Which URLs belong to the site."""

import re
from dataclasses import dataclass
from fnmatch import fnmatch
from urllib.parse import unquote, urlsplit

from ..core.site import CrawlConfig
from ..core.urls import origin_of

_ASSET = re.compile(
    r"\.(avif|bmp|css|csv|docx?|eot|exe|gif|gz|ico|ics|jpe?g|js|json|mov|mp[34]|png|pptx?|rar"
    r"|rss|svg|tar|tiff?|ttf|txt|wav|web[mp]|woff2?|xlsx?|xml|zip)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Scope:
    origin: str
    folder: str
    config: CrawlConfig

    @classmethod
    def around(cls, url: str, config: CrawlConfig) -> "Scope":
        folder = re.sub(r"/[^/]*\.[a-z]{3,4}$", "", urlsplit(url).path)
        return cls(origin_of(url), folder.rstrip("/"), config)

    def holds(self, url: str) -> bool:
        path = urlsplit(url).path
        inside = origin_of(url) == self.origin and f"{path}/".startswith(f"{self.folder}/")
        return inside and not _ASSET.search(path)

    def excludes(self, url: str) -> bool:
        path = unquote(url.removeprefix(self.origin))

        def matches(patterns: tuple[str, ...]) -> bool:
            return any(fnmatch(path, f"*{pattern}*") for pattern in patterns)

        include = self.config.include
        return matches(self.config.exclude) or (bool(include) and not matches(include))
