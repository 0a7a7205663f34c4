"""A real browser the size of a phone, signed in to the dashboard."""

import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

QUICK_CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")
"""The shell alone, where it is installed, takes half the time."""
PATIENCE_MS = 90_000
PHONE, DESK = {"width": 360, "height": 640}, {"width": 1100, "height": 640}
LOOPBACK_ONLY = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def signed_in_page(url, key):
    """It signs in by the link that `demo` prints. A script's error fails the test."""
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=QUICK_CHROMIUM, args=LOOPBACK_ONLY)
        page, faults = browser.new_context(viewport=PHONE, base_url=url).new_page(), []
        page.context.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(f"/sign-in#key={key}")
        expect(page).to_have_title(re.compile("Sites"))
        yield page
        browser.close()
    assert faults == []


def open_tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name, exact=True).click()
    expect(page).to_have_title(re.compile(name))
    fits_the_screen(page)


def fits_the_screen(page):
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def shows(page, *texts):
    for text in texts:
        expect(page.get_by_role("main")).to_contain_text(text, use_inner_text=True)
