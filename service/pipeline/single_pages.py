"""Reading single pages from files or URLs. Nothing is stored."""

from pathlib import Path

from ...core.clock import now
from ...core.errors import Unreadable
from ...core.page import Page
from ...core.settings import Settings
from ...core.shape import Json, known
from ...core.site import CrawlConfig
from ...core.urls import origin_of, typed_url
from ...extract.pipeline.interpret import explain_alone, interpret_alone
from ...knowledge.build import build_knowledge
from ...publish.explanation import explanation
from ...publish.items import LISTS, company, item
from ...publish.markdown import page_markdown


def page_from_file(path: Path, url: str | None) -> Page:
    try:
        body = path.expanduser().read_bytes()
    except OSError as error:
        raise Unreadable(f"{path}: {error.strerror}") from None
    return Page(typed_url(url) if url else path.absolute().as_uri(), body)


def page_from_web(settings: Settings, typed: str) -> Page:
    from ...crawler.crawl.run import crawl  # reading files needs no Scrapy
    from ...crawler.guard import Guard
    from ...crawler.plan import CrawlPlan
    from ...crawler.transport.credentials import credentials_for

    url = typed_url(typed)
    guard = Guard(settings.allow_networks, trusted_origin=origin_of(url))
    plan = CrawlPlan(
        url,
        CrawlConfig(max_pages=1, max_depth=0, delay_ms=0),
        guard,
        browser_path=settings.browser_path,
        credentials=credentials_for(url, settings.site_credentials),
    )
    kept: list[Page] = []
    report = crawl(plan, lambda page, *_: kept.append(page))
    if not kept:
        raise Unreadable(f"{url}: {report.visits[report.home_url].reason}")
    return kept[0]


def extract_page(page: Page) -> Json:
    reading = interpret_alone(page)
    knowledge = build_knowledge(reading.claims, {page.url: now()}, {})
    lists = {
        name: [item(entity, knowledge) for entity in knowledge.of_type(entity_type)]
        for name, entity_type in LISTS.items()
    }
    head = {
        "url": page.url,
        "type": reading.type,
        "title": reading.title,
        "language": reading.language,
        "markdown": page_markdown(reading),
        "company": company(knowledge),
    }
    return known(head | lists)


def explain_page(page: Page) -> str:
    page_type, claims, dropped = explain_alone(page)
    knowledge = build_knowledge(claims, {page.url: now()}, {})
    return f"{page.url} (type: {page_type})\n\n{explanation(knowledge, dropped)}"
