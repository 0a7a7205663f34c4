"""Two servers and two workers read many sites twice, while workers are killed at random.

Every site must end ready, with one event for its one new price and one webhook for that event.
It uses AGENTLAYER_DATABASE_URL if that is set; the database must be empty.
"""

import argparse
import json
import os
import random
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psutil
from measuring import AGENTLAYER, environment, listening


class Shops(BaseHTTPRequestHandler):
    """A shop in each folder, and the receiver of their webhooks."""

    price = "10.00"
    received: dict[str, str] = {}  # noqa: RUF012 - shared by every request

    def do_GET(self) -> None:
        offer = {"@type": "Offer", "price": self.price, "priceCurrency": "EUR"}
        markup = json.dumps({"@type": "Product", "name": "Bell", "offers": offer})
        if self.path.endswith("/bell"):
            script = f'<script type="application/ld+json">{markup}</script>'
            self._reply(200, f"{script}<h1>Bell</h1><p>€{self.price}</p><button>Buy</button>")
        elif self.path.endswith("/"):
            self._reply(200, '<h1>Cycles</h1><p>We sell one <a href="bell">brass bell</a>.</p>')
        else:
            self._reply(404)

    def do_POST(self) -> None:
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.received[self.headers["webhook-id"]] = message["data"]["site"]
        self._reply(200)

    def _reply(self, status: int, html: str = "") -> None:
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(html.encode())

    def log_message(self, *_: object) -> None:
        """Quiet."""


class Workers:
    def __init__(self, homes: list[Path], seed: int) -> None:
        self._homes, self._draw, self.killed = homes, random.Random(seed), 0
        self._running = [self._start(home) for home in homes]

    def work_until(self, done: Callable[[], bool], kills: int, seconds: float) -> None:
        """Kills one, and half the time its crawls too, about every `seconds` while work lasts."""
        next_kill = time.monotonic() + self._draw.uniform(0, 2 * seconds)
        while not done():
            if self.killed < kills and time.monotonic() > next_kill:
                victim = self._draw.randrange(len(self._running))
                self._kill(self._running[victim], with_children=self._draw.random() < 0.5)
                self._running[victim] = self._start(self._homes[victim])
                self.killed += 1
                next_kill = time.monotonic() + self._draw.uniform(0, 2 * seconds)
            time.sleep(1)

    def close(self) -> None:
        for worker in self._running:
            worker.terminate()
        for worker in self._running:
            worker.wait()

    def _start(self, home: Path) -> subprocess.Popen[bytes]:
        command = [*AGENTLAYER, "worker"]
        return subprocess.Popen(command, env=environment(home), stdout=subprocess.DEVNULL)

    def _kill(self, worker: subprocess.Popen[bytes], *, with_children: bool) -> None:
        children = psutil.Process(worker.pid).children() if with_children else []
        worker.kill()
        worker.wait()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()


def exercise(api: httpx.Client, workers: Workers, shops: str, args: argparse.Namespace) -> None:
    def all_ready() -> bool:
        sites = api.get("sites").json()["sites"]
        assert not [site for site in sites if site["status"] == "error"], sites
        return all(site["status"] == "ready" for site in sites)

    api.post("webhooks", json={"url": f"{shops}/hook"}).raise_for_status()
    for number in range(args.sites):
        site = {"url": f"{shops}/{number}/", "slug": f"shop-{number}", "config": {"delayMs": 0}}
        api.post("sites", json=site).raise_for_status()
    workers.work_until(all_ready, args.kills // 2, args.seconds)
    Shops.price = "12.00"
    for number in range(args.sites):
        api.post(f"sites/shop-{number}/pipeline").raise_for_status()
    workers.work_until(
        lambda: all_ready() and len(Shops.received) >= args.sites, args.kills, args.seconds
    )


def verify(api: httpx.Client, servers: list[str], sites: int) -> None:
    slugs = sorted(f"shop-{number}" for number in range(sites))
    changes = api.get("changes", params={"limit": 500}).json()["changes"]
    assert sorted(change["site"] for change in changes) == slugs, changes
    assert sorted(Shops.received.values()) == slugs, Shops.received
    question = {"question": "How much is the bell?"}
    for slug in slugs:
        urls = (f"{server}/ai/{slug}/actions/answer_question" for server in servers)
        first, second = (httpx.post(url, json=question, timeout=120).json() for url in urls)
        assert first == second and "12.00" in first["answer"] and first["revision"] == 2, first


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=50, help="at most 200")
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=6, help="between kills, on average")
    parser.add_argument("--seed", type=int, default=1)
    args, started = parser.parse_args(), time.monotonic()
    os.environ.setdefault("AGENTLAYER_SECRET", "the same on every node")
    os.environ |= {"AGENTLAYER_ALLOW_NETWORKS": "127.0.0.1/32", "AGENTLAYER_LOG_LEVEL": "warning"}
    shops = ThreadingHTTPServer(("127.0.0.1", 0), Shops)
    threading.Thread(target=shops.serve_forever, daemon=True).start()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        apart = "AGENTLAYER_DATABASE_URL" in os.environ  # then nodes share nothing else
        homes = [folder / str(node) if apart else folder for node in range(4)]
        create = [*AGENTLAYER, "keys", "create", "--scope", "write", "--rate-limit", "100000"]
        key = json.loads(subprocess.check_output([*create, "--json"], env=environment(homes[0])))
        serve = [*AGENTLAYER, "serve", "--no-worker", "--port"]
        servers = [stack.enter_context(listening(*serve, home=home)) for home in homes[:2]]
        workers = Workers(homes[2:], args.seed)
        stack.callback(workers.close)
        bearer = {"Authorization": f"Bearer {key['key']}"}
        api = httpx.Client(base_url=f"{servers[0]}/api/v1/", headers=bearer, timeout=120)
        exercise(api, workers, f"http://127.0.0.1:{shops.server_port}", args)
        verify(api, servers, args.sites)
    seconds = time.monotonic() - started
    print(f"{args.sites} sites, {workers.killed} kills, {seconds:.0f} s: nothing lost or doubled.")


if __name__ == "__main__":
    main()
