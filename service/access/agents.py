"""Naming an agent by its User-Agent header, which it may of course make up."""

import re
from functools import lru_cache

_PRODUCT = re.compile(r"[A-Za-z][\w.-]{0,39}", re.ASCII)
_ADDRESS = re.compile(r"\+?https?://[^\s;)]+|[^\s;(]+@[^\s;)]+")
_ROBOT = re.compile(r"bot|crawl|spider|agent|fetch|-user$|headless", re.IGNORECASE)


@lru_cache(1024)
def agent_name(user_agent: str) -> str:
    products = _PRODUCT.findall(_ADDRESS.sub("", user_agent))
    if not products:
        return "unknown"
    if products[0] != "Mozilla":
        return products[0]
    # Robots pose as a browser, and add their own name further on.
    declared = products[products.index("compatible") + 1 :][:1] if "compatible" in products else []
    return next(iter([*filter(_ROBOT.search, products), *declared]), "browser")
