"""Passwords for staging sites. Each goes to its own origin, and nowhere else."""

from collections.abc import Mapping
from typing import Any, Self
from urllib.parse import unquote

from scrapy import Request
from scrapy.crawler import Crawler
from w3lib.http import basic_auth_header

from ...core.errors import InvalidInput
from ...core.urls import bare_host, normal_url, origin_of


def credentials_for(url: str, setting: str) -> dict[str, str]:
    """`Authorization` headers by origin, for the URL's own host with or without `www`."""
    headers: dict[str, str] = {}
    for number, entry in enumerate(setting.split(), 1):
        scheme, _, rest = entry.partition("://")
        secret, _, place = rest.rpartition("@")
        user, colon, password = secret.partition(":")
        address = normal_url(f"{scheme}://{place.rstrip(',')}")
        if not (colon and address):
            raise InvalidInput(
                f"Entry {number} of AGENTLAYER_SITE_CREDENTIALS is not of the form "
                "https://user:password@host."
            )
        if bare_host(address) == bare_host(url):
            value = basic_auth_header(unquote(user), unquote(password), "utf-8")
            headers[origin_of(address)] = value.decode()
    return headers


class CredentialsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        spider: Any = crawler.spider
        self._headers: Mapping[str, str] = spider.plan.credentials

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if value := self._headers.get(origin_of(request.url)):
            request.headers.setdefault("Authorization", value)
