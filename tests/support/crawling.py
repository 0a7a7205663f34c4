"""Crawls without the rest of the product, and sites that answer in ways that `Origin` cannot."""

import socketserver
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field

from agentlayer.core.site import CrawlConfig
from agentlayer.core.urls import origin_of
from agentlayer.crawler.crawl.run import crawl
from agentlayer.crawler.guard import Guard
from agentlayer.crawler.plan import CrawlPlan, CrawlReport

from .origin import Reply


@dataclass
class Crawled:
    origin: str
    documents: dict = field(default_factory=dict)
    report: CrawlReport | None = None

    def keep(self, page, document, links):
        self.documents[page.url.removeprefix(self.origin)] = document.unpack()

    @property
    def read(self):
        return set(self.documents)

    @property
    def reasons(self):
        visits = self.report.visits.items()
        return {url.removeprefix(self.origin): v.reason for url, v in visits if v.reason}

    def outcome(self, path):
        return self.report.visits[self.origin + path].outcome.name

    def text(self, path):
        return "\n".join(block.text for block in self.documents[path].blocks)


def crawled(site, path="/", plan=None, **config):
    config = CrawlConfig(**{"delay_ms": 0, "render": "never"} | config)
    result = Crawled(site.url)
    plan = {"guard": Guard((), origin_of(site.url))} | (plan or {})
    result.report = crawl(CrawlPlan(site.url + path, config, **plan), result.keep)
    return result


def redirect(location, status=301, **headers):
    return Reply(status=status, headers={"Location": location, **headers})


def text(body):
    return Reply(body, type="text/plain")


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


@contextmanager
def raw_site(answer):
    """`answer(path)` yields the bytes of a whole reply, status line and all."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            path = self.rfile.readline().split()[1].decode()
            while self.rfile.readline().strip():
                pass
            for chunk in answer(path):
                self.wfile.write(chunk)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads, server.handle_error = True, lambda *_: None
        server.url = f"http://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
