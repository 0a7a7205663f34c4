"""context.json against a bare route, reads during a crawl, and the start of a command."""

import asyncio
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp
from measuring import (
    AGENTLAYER,
    HERE,
    analysis,
    cost,
    environment,
    listening,
    percentile_95,
    report,
    site,
)

SECONDS = 5
DEPENDENCIES = (
    "scrapy, extruct, trafilatura, networkx, sklearn.feature_extraction.text, fastapi, mcp, "
    "sqlalchemy, alembic.command, dbos, typer, phonenumbers, pypdfium2"
)


async def latencies(url: str, clients: int, pause: float = 0) -> list[float]:
    """Any error ends the benchmark."""
    times: list[float] = []
    headers = {"Accept-Encoding": "identity"}
    async with aiohttp.ClientSession(raise_for_status=True, headers=headers) as session:
        await (await session.get(url)).read()
        end = time.perf_counter() + SECONDS

        async def client() -> None:
            while (started := time.perf_counter()) < end:
                await (await session.get(url)).read()
                times.append(time.perf_counter() - started)
                await asyncio.sleep(pause)

        await asyncio.gather(*(client() for _ in range(clients)))
    return times


def rate(url: str) -> float:
    return len(asyncio.run(latencies(url, clients=16))) / SECONDS


def slow_end(url: str) -> float:
    return 1000 * percentile_95(asyncio.run(latencies(url, clients=1, pause=0.01)))


with TemporaryDirectory() as home, site("3000") as shop:
    cost(*analysis(shop, 200), home=home)
    listing = min(cost(*AGENTLAYER, "list", home=home).wall for _ in range(3))
    imports = min(cost(sys.executable, "-c", f"import {DEPENDENCIES}").wall for _ in range(3))
    report("`list`, and importing the dependencies", listing, imports, "s")

    same_bytes = Path(home, "context.json")
    same_bytes.write_text(cost(*AGENTLAYER, "context", "site", home=home).output)
    with listening(sys.executable, HERE / "bare_route.py", same_bytes) as bare:
        theirs = rate(bare)
    with listening(*AGENTLAYER, "serve", "--port", home=home) as server:
        context = f"{server}/ai/site/context.json"
        idle = [slow_end(context) for _ in range(2)][-1]  # the first round waits out the start
        report("context.json and a bare route", rate(context), theirs, "requests a second")
        with subprocess.Popen(analysis(shop, 3000), env=environment(home)) as crawl:
            time.sleep(SECONDS)
            busy = slow_end(context)
            assert crawl.poll() is None, "the crawl ended before the reads did"
            crawl.terminate()
        report("Reads during a crawl and when idle, 95th percentile", busy, idle, "ms")
