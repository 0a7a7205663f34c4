"""An operator's day, in a real browser the size of a phone."""

import re
import threading

import pytest
from playwright.sync_api import expect

from agentlayer.service.jobs.worker import Worker
from support.browser import DESK, PHONE, fits_the_screen, open_tab, press, shows, signed_in_page
from support.demo_copy import copy_of_demo
from support.installation import Installation
from support.keys import make_key


@pytest.fixture
def layer(tmp_path):
    installation = Installation(tmp_path / "home", allow_networks="127.0.0.1/32")
    yield installation
    installation.close()


@pytest.fixture
def shop(serve):
    return copy_of_demo(serve)


@pytest.fixture
def page(layer):
    key = make_key(layer, "operator")
    with Worker(layer.runtime), layer.serving() as url, signed_in_page(url, key) as page:
        yield page


def add_the_site(page, shop):
    shows(page, "No sites yet")
    page.get_by_label("Website address").fill(shop.url.removeprefix("http://"))
    page.get_by_text("Options").click()
    page.get_by_label("Slug").fill("Fernwell")
    seen_working, about = threading.Event(), shop.routes["/about"]
    shop.routes["/about"] = lambda _: seen_working.wait() and about
    try:
        press(page, "Add site")
        shows(page, re.compile(r"\d+ of \d+ pages"))
        expect(page.get_by_role("progressbar")).to_be_visible()
    finally:
        seen_working.set()
    shows(page, "What to fix", "How long do I have to return it?")
    page.locator("summary", has_text="Mark up products and services").click()
    shows(page, '"name": "Heritage Hand Pump"')
    fits_the_screen(page)


def change_settings_and_see_a_change(page, shop):
    open_tab(page, "Settings")
    page.get_by_label("Pause between requests").fill("0")
    press(page, "Save settings")
    shows(page, "Saved.")
    open_tab(page, "Alerts")
    page.get_by_label("Send alerts to").fill(f"{shop.url}/hook")
    press(page, "Add address")
    shows(page, "whsec_")
    pump = shop.routes["/products/fw10"]
    pump.body = pump.body.replace("1200.00", "1150.00").replace("€1,200", "€1,150")
    press(page, "Read again")
    shows(page, "2 scores")
    open_tab(page, "Changes")
    shows(page, "Price changed", "1,200.00 EUR", "1,150.00 EUR")


def read_and_correct_facts(page, layer):
    open_tab(page, "Review")
    shows(page, "14 days", "30 days")
    open_tab(page, "Pages")
    page.get_by_role("link", name="Heritage Hand Pump").click()
    shows(page, "# Heritage Hand Pump")
    open_tab(page, "Knowledge")
    page.set_viewport_size(DESK)
    expect(page.get_by_role("group", name="knowledge graph")).to_contain_text("Products")
    page.set_viewport_size(PHONE)
    page.get_by_label("Find by name or code").fill("fw10")
    press(page, "Find")
    page.get_by_role("table").get_by_role("link", name="FW10 Borehole Pump").click()
    price = page.locator("details", has=page.locator("summary", has_text="1,150.00 EUR"))
    price.locator("summary").press("Enter")
    expect(price.locator("del")).to_have_text("1,200.00 EUR")
    price.get_by_label("Price").fill("€999,50")
    price.get_by_role("button", name="Save").click()
    shows(page, "Saved", "999.50 EUR")
    assert "999.50" in str(layer.get("products.json", "fernwell"))
    press(page, "Undo")
    shows(page, "undone")
    assert "999.50" not in str(layer.get("products.json", "fernwell"))


def act_as_an_agent(page, layer):
    open_tab(page, "Playground")
    for question, verdict in [("How much is the FW10?", "1150"), ("Any kayaks?", "Not stated")]:
        page.get_by_label("Question").fill(question)
        press(page, "Ask")
        shows(page, verdict)
    page.get_by_role("link", name="Search", exact=True).click()
    page.get_by_label("Words to look for").fill("flooded cellar")
    press(page, "Search")
    shows(page, "Drain 7")
    page.get_by_role("link", name="Create order").click()
    for name, value in {"name": "Aoife", "email": "aoife@example.com", "items": "FW10"}.items():
        page.locator(f"main [name={name}]").fill(value)
    press(page, "Call action")
    expect(page.get_by_role("region", name="Reply")).to_be_visible()
    open_tab(page, "Submissions")
    shows(page, "aoife@example.com", "1 × FW10 Borehole Pump")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert "Aoife" in download.value.path().read_text()
    open_tab(page, "Traffic")
    shows(page, "Any kayaks?")
    open_tab(page, "Actions")
    order = page.get_by_role("group", name="create_order")
    order.get_by_role("switch").uncheck()
    press(page, "Save actions")
    shows(page, "Saved.")
    assert "create_order" not in str(layer.get("actions.json", "fernwell"))
    open_tab(page, "Connect")
    shows(page, "/mcp/fernwell")


def manage_keys_and_leave(page):
    open_tab(page, "Keys")
    page.get_by_label("Name").fill("Helpdesk")
    page.get_by_label("Expires").fill("2999-01-31")
    press(page, "Create key")
    expect(page.get_by_role("status")).to_contain_text("al_")
    press(page, "Revoke Helpdesk")
    shows(page, "Revoked")
    open_tab(page, "Audit log")
    shows(page, "Key revoked Helpdesk", "Action updated")
    open_tab(page, "Sites")
    shows(page, "Price changed")
    page.get_by_role("link", name="Fernwell Pumps").click()
    open_tab(page, "Settings")
    page.get_by_label("Type the slug").fill("fernwell")
    press(page, "Delete site")
    shows(page, "No sites yet")
    press(page, "Sign out")
    expect(page).to_have_title(re.compile("Sign in"))


def test_an_operator_adds_a_site_and_uses_every_tab(page, layer, shop):
    add_the_site(page, shop)
    change_settings_and_see_a_change(page, shop)
    read_and_correct_facts(page, layer)
    act_as_an_agent(page, layer)
    manage_keys_and_leave(page)
