"""Running a page's scripts in Chromium, which has no network of its own."""

import asyncio
import os
import shlex
import shutil
import sys
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from ...core.errors import Unreadable
from ...core.page import Page
from ...core.product import USER_AGENT
from ...core.skips import Skip
from ..limits import MAX_BODY_BYTES
from .browser_requests import BrowserRequests, Resources

if TYPE_CHECKING:
    import playwright.async_api as pw

RENDERED_TYPE = "text/html; charset=utf-8; rendered=yes"
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_ARGUMENTS = [
    # Whatever slips past interception, such as a WebSocket, finds no host and no address.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=512",
]
_ENVIRONMENT = ("PATH", "HOME", "TMPDIR", "TEMP", "LANG", "LD_LIBRARY_PATH", "SYSTEMROOT")
_AS_NOBODY = "unshare --map-user=65534 --map-group=65534"
_TABS = 2
_QUIET_SECONDS, _EMPTY_SECONDS, _SETTLE_SECONDS = 0.7, 3, 10
_LITTLE_TEXT = 100
_TEXT_LENGTH = "document.readyState != 'loading' && document.body.innerText.length"


class NoBrowser(Exception):
    pass


class Rendered(NamedTuple):
    page: Page
    moved_to: str
    """Where the page's scripts sent the visitor, if they did."""
    whole: bool
    """Everything that the scripts asked of the site arrived."""


class Browser:
    """A headless browser, started at its first page and kept for the run."""

    def __init__(self, path: str, seconds_per_page: float) -> None:
        self.problem = ""
        self._path, self._seconds = path, seconds_per_page
        self._browser: pw.Browser | None = None
        self._running = AsyncExitStack()
        self._starting, self._tabs = asyncio.Lock(), asyncio.Semaphore(_TABS)

    async def render(self, page: Page, resources: Resources) -> Rendered:
        """Raises NoBrowser, or Unreadable for a page that defeats it."""
        async with self._tabs:
            browser = await self._started()
            from playwright.async_api import Error

            try:
                return await self._render(browser, BrowserRequests(page, resources))
            except TimeoutError:
                raise Unreadable(f"{Skip.TIMED_OUT} in the browser") from None
            except Error:
                raise Unreadable("failed in the browser") from None

    async def close(self) -> None:
        self.problem = self.problem or "The run has ended."
        async with self._starting:
            self._browser = None
            await self._running.aclose()

    async def _started(self) -> "pw.Browser":
        async with self._starting:
            if not self.problem and not (self._browser and self._browser.is_connected()):
                try:
                    await self._running.aclose()
                    self._browser = await self._launch()
                except NoBrowser as error:
                    self.problem = str(error)
            if self.problem or not self._browser:
                raise NoBrowser(self.problem)
            return self._browser

    async def _launch(self) -> "pw.Browser":
        try:
            from playwright.async_api import Error, async_playwright
        except ImportError:
            raise NoBrowser('Install Playwright: pip install "ai-agent-layer[render]".') from None
        names = [str(Path(self._path).expanduser())] if self._path else _PROGRAMS
        program = next(filter(None, map(shutil.which, names)), None)
        if self._path and not program:
            raise NoBrowser("AGENTLAYER_BROWSER_PATH does not name a program.")
        chromium = (await self._running.enter_async_context(async_playwright())).chromium
        program = program or shutil.which(chromium.executable_path)
        if not program:
            raise NoBrowser("Install Chromium, or set AGENTLAYER_BROWSER_PATH.")
        # Where the system allows no user namespace, as in many containers, no sandbox can start.
        for executable, sandbox in ((self._unprivileged(program), True), (program, False)):
            with suppress(Error):
                browser = await chromium.launch(
                    executable_path=executable,
                    args=_ARGUMENTS,
                    chromium_sandbox=sandbox,
                    env={name: os.environ[name] for name in _ENVIRONMENT if name in os.environ},
                    handle_sigint=False,
                )
                self._running.push_async_callback(browser.close)
                return browser
        raise NoBrowser("The browser did not start. Check AGENTLAYER_BROWSER_PATH.")

    def _unprivileged(self, program: str) -> str:
        """Chromium has no sandbox for root, so root starts it as another user of a namespace."""
        if sys.platform != "linux" or os.geteuid() != 0:
            return program
        script = Path(self._running.enter_context(TemporaryDirectory()), "chromium")
        script.write_text(f'#!/bin/sh\nexec {_AS_NOBODY} {shlex.quote(program)} "$@"\n')
        script.chmod(0o700)
        return str(script)

    async def _render(self, browser: "pw.Browser", traffic: BrowserRequests) -> Rendered:
        context = await browser.new_context(
            user_agent=USER_AGENT, service_workers="block", accept_downloads=False
        )
        try:
            await context.route("**/*", traffic.answer)
            tab = await context.new_page()
            async with asyncio.timeout(self._seconds):
                html = await _settled_html(tab, traffic, self._seconds / 2)
        finally:
            await context.close()
        body = html.encode(errors="replace")
        if len(body) > MAX_BODY_BYTES:
            raise Unreadable(Skip.TOO_LARGE)
        # The validators are the shell's, which stays the same when the content changes.
        headers = traffic.page.headers | {"etag": "", "last-modified": ""}
        page = replace(traffic.page, body=body, content_type=RENDERED_TYPE, headers=headers)
        return Rendered(page, traffic.moved_to, traffic.whole)


async def _settled_html(tab: "pw.Page", traffic: BrowserRequests, seconds: float) -> str:
    """The page once its requests and its text have come to rest."""
    await tab.goto(traffic.page.url, wait_until="commit", timeout=0)
    session = await tab.context.new_cdp_session(tab)
    frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
    # In a world of its own, where the page cannot redefine what is called.
    world = await session.send("Page.createIsolatedWorld", {"frameId": frame})

    async def value_of(expression: str) -> object:
        question = {"expression": expression, "contextId": world["executionContextId"]}
        return (await session.send("Runtime.evaluate", question))["result"].get("value")

    began = changed = monotonic()
    length = None
    while not traffic.moved_to and monotonic() - began < min(seconds, _SETTLE_SECONDS):
        await asyncio.sleep(0.1)
        before = length
        length = await value_of(_TEXT_LENGTH)
        if length != before or length is False or traffic.pending:
            changed = monotonic()
        has_text = isinstance(length, int) and length > _LITTLE_TEXT
        if monotonic() - changed > (_QUIET_SECONDS if has_text else _EMPTY_SECONDS):
            break
    html = f"document.documentElement.outerHTML.slice(0, {MAX_BODY_BYTES + 1})"
    return str(await value_of(html) or "")
