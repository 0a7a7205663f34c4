"""Score the small sites in floor_sites/, and fail below the pinned figures.

    python benchmarks/quality_floor.py [SITE...]

Each folder is a made-up business, with a model-labelled `labels.toml` that lists all of its facts.
The sites are known to the rules, so the figures catch regressions and say nothing of other sites.
"""

import sys
import tempfile
import threading
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from fastapi.testclient import TestClient

from agentlayer.api.server.app import create_app
from agentlayer.core.settings import Settings
from agentlayer.language.text import match_key
from agentlayer.service.common.runtime import Runtime
from agentlayer.service.pipeline.analyse import Analysis, analyse

SITES = Path(__file__).with_name("floor_sites")
FLOORS = {
    "offers right": 0.97,
    "offers found": 0.9,
    "other facts right": 0.97,
    "other facts found": 0.9,
    "answers right": 0.9,
    "replies that hold the answer": 0.85,
}

Json = dict[str, Any]
Check = tuple[str, bool, object]
"""A figure's name, whether this item counts for it, and the item."""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def served(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def compare(what: str, published: list[Any], labelled: list[Any]) -> Iterator[Check]:
    """A second copy of a right item is wrong."""
    missed = list(labelled)
    for item in published:
        yield f"{what} right", item in missed, item
        if item in missed:
            missed.remove(item)
    yield from ((f"{what} found", item not in missed, item) for item in labelled)


def offer(name: str, amount: object, currency: str) -> tuple[str, Decimal, str]:
    return match_key(name), Decimal(str(amount)), currency


def published_offers(items: list[Json]) -> list[object]:
    priced = ((item["name"], item["price"]) for item in items if "price" in item)
    return [offer(name, p["amount"], p.get("currency") or p["sign"]) for name, p in priced]


def published_facts(company: Json, policies: list[Json]) -> list[object]:
    places = company.get("locations", [])
    found: list[object] = [["name", company.get("name")]]
    for holder in (company, *places):
        found += [
            [field, value] for field in ("phones", "emails") for value in holder.get(field, [])
        ]
        found += [["hours", day, *times] for day, times in holder.get("hours", {}).items()]
    found = [fact for number, fact in enumerate(found) if fact not in found[:number]]
    found += [["street", place["street"]] for place in places if "street" in place]
    found += [["notice", notice["text"]] for notice in company.get("notices", [])]
    limits = (x for policy in policies for x in policy.get("limits", []) if x["kind"] != "other")
    return found + [["limit", x["kind"], x["value"], x["unit"]] for x in limits]


def judge_reply(question: str, wanted: str, reply: Json) -> Iterator[Check]:
    """`wanted` is "" for a question that the site does not answer."""
    answer = reply.get("answer", "")
    if reply["answered"]:
        yield "answers right", bool(wanted) and wanted in answer, (question, answer)
    if wanted:
        closest = (f"{passage['title']} {passage['text']}" for passage in reply.get("closest", []))
        yield "replies that hold the answer", wanted in " ".join([answer, *closest]), question


def checks_of(runtime: Runtime, client: TestClient, folder: Path) -> Iterator[Check]:
    labels, site = tomllib.loads((folder / "labels.toml").read_text("utf-8")), folder.name
    with served(folder) as url:
        config = {"delay_ms": 0, "render": "never"}
        analyse(runtime, Analysis.parse({"url": url, "slug": site, "config": config}))

    def listed(name: str) -> list[Json]:
        return client.get(f"/ai/{site}/{name}.json").json()[name]

    offers = published_offers(listed("products") + listed("services"))
    yield from compare("offers", offers, [offer(*labelled) for labelled in labels["offers"]])
    facts = published_facts(client.get(f"/ai/{site}/company.json").json(), listed("policies"))
    yield from compare("other facts", facts, labels["facts"])
    for question, wanted in labels["questions"]:
        reply = client.post(f"/ai/{site}/actions/answer_question", json={"question": question})
        yield from judge_reply(question, wanted, reply.json())


def main(names: list[str]) -> int:
    passed, total = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as home:
        runtime = Runtime(Settings(_env_file=None, home=home, llm="none", rate_limit=0))
        client = TestClient(create_app(runtime, None))
        for folder in [SITES / name for name in names] or sorted(SITES.iterdir()):
            for figure, is_met, item in checks_of(runtime, client, folder):
                passed[figure] += is_met
                total[figure] += 1
                if not is_met:
                    print(f"{folder.name}: against {figure}: {item}")
        runtime.close()
    shares = {figure: passed[figure] / max(1, total[figure]) for figure in FLOORS}
    for figure, share in shares.items():
        print(f"{figure:30} {share:.2f} of {total[figure]:3}  floor {FLOORS[figure]:.2f}")
    return any(share < FLOORS[figure] for figure, share in shares.items())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
