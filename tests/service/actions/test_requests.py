import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from agentlayer.api.rest import paging
from agentlayer.api.rest.routes import site_owner
from agentlayer.core.errors import InvalidInput
from agentlayer.service.actions.request_forms import AppointmentRequest, Enquiry
from agentlayer.store.webhooks import deliveries
from support.business import ARGUMENTS, PERSON, act, business
from support.command import command
from support.html import json_ld, page
from support.keys import bearer, make_key

SUBMISSIONS = "/api/v1/sites/site/submissions"


@pytest.fixture
def shop(layer, serve):
    layer.origin = serve(business())
    hooks = {"default": f"{layer.origin.url}/all", "request_quote": f"{layer.origin.url}/quotes"}
    layer.analyse(layer.origin.url, webhooks=hooks)
    layer.key = make_key(layer, "admin")
    return layer


def stored(shop, path=SUBMISSIONS):
    return shop.client.get(path, headers=bearer(shop.key))


def queued(shop):
    with shop.runtime.store.database.read() as connection:
        return sorted(
            url.rpartition("/")[2] for url in connection.scalars(select(deliveries.c.url))
        )


@pytest.mark.both_databases
def test_a_write_is_stored_queued_and_called_no_order(shop):
    reply = act(shop, "create_order", key=shop.key).json()
    assert reply["confirmed"] is False and "not a confirmed order" in reply["note"]
    assert reply["items"][0]["price"] == {"amount": "900.00", "currency": "EUR"}
    assert "last crawl" in reply["note"]
    act(shop, "request_quote", key=shop.key)
    quote, order = stored(shop).json()["submissions"]
    assert (quote["action"], order["id"]) == ("request_quote", reply["id"])
    assert order["arguments"] == ARGUMENTS["create_order"]
    assert queued(shop) == ["all", "quotes"]
    log = stored(shop, "/api/v1/audit?event=action.called").text
    assert reply["id"] in log and not any(word in log for word in ("Ada", "mail.example", "hotel"))


def test_a_write_passes_on_what_the_site_announces(demo):
    order = PERSON | {"phone": None, "items": [{"key": "FW10", "variant": None}]}
    (notice,) = act(demo, "create_order", order, make_key(demo)).json()["notices"]
    assert "closed from 3 to 14 August" in notice["text"]


def test_an_agent_without_a_key_is_sent_to_the_sites_own_page(shop):
    reply = act(shop, "book_appointment")
    booking = f"{shop.origin.url}/book"
    assert (reply.status_code, reply.headers["www-authenticate"]) == (401, "Bearer")
    assert booking in reply.json()["detail"]
    assert reply.json()["links"][0] == {"kind": "booking", "url": booking}
    assert stored(shop).json() == {"submissions": []}


@pytest.mark.both_databases
def test_retries_are_recorded_once_even_at_the_same_moment(shop):
    def send(_):
        return act(shop, "submit_enquiry", key=shop.key, **{"Idempotency-Key": '"a1"'}).json()

    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(send, range(6)))
    assert len({reply["id"] for reply in replies}) == 1
    assert sum("replayed" not in reply for reply in replies) == 1 == len(queued(shop))
    other = PERSON | {"message": "Something else", "idempotencyKey": "a1"}
    assert act(shop, "submit_enquiry", other, shop.key).status_code == 422
    assert act(shop, "submit_enquiry", other, make_key(shop)).json()["id"] != replies[0]["id"]


@pytest.mark.both_databases
def test_an_order_names_real_products_and_variants(shop):
    sizes = [
        {"@type": "Product", "name": f"Tourer {size}", "sku": size, "size": size, "offers": offer}
        for size, price in (("1.5", 900), ("15", 925), ("XL", 950))
        for offer in [{"@type": "Offer", "price": price, "priceCurrency": "EUR"}]
    ]
    markup = json_ld({"@type": "ProductGroup", "name": "Tourer", "hasVariant": sizes})
    body = "<p>€900</p><button>Add to cart</button>"
    shop.origin.routes["/products/tourer"] = page("Tourer", body, markup)
    shop.analyse(shop.origin.url)

    def order(**item):
        return act(shop, "create_order", PERSON | {"items": [item]}, shop.key).json()

    assert "not a product" in order(key="unicycle")["detail"]
    assert "XL" in order(key="tourer")["detail"]
    assert order(key="tourer", variant="xl")["items"][0]["price"]["amount"] == "950.00"
    assert order(key="tourer", variant="15")["items"][0]["price"]["amount"] == "925.00"
    assert len(stored(shop).json()["submissions"]) == 2


@pytest.mark.both_databases
def test_the_export_keeps_text_as_text_and_pages_lose_nothing(shop, monkeypatch):
    messages = ["=SUM(A1)", 'Zoë said "hi",\nthen left', " @cmd"]
    for message in messages:
        act(shop, "submit_enquiry", PERSON | {"message": message}, shop.key)
    text = stored(shop, f"{SUBMISSIONS}?format=csv").content.decode("utf-8-sig")
    cells = [row["message"] for row in csv.DictReader(io.StringIO(text))]
    assert cells == ["'@cmd", messages[1], "'=SUM(A1)"]
    for module in (paging, site_owner):
        monkeypatch.setattr(module, "PAGE_SIZE", 2)
    first = stored(shop).json()
    last = stored(shop, first["next"]).json()
    assert [s["arguments"]["message"] for s in last["submissions"]] == ["=SUM(A1)"]
    assert "next" not in last


@pytest.mark.both_databases
def test_the_command_line_sends_and_lists_requests(shop):
    command(shop, "call", "site", "Submit-Enquiry", json.dumps(ARGUMENTS["submit_enquiry"]))
    assert "Do you ship to Malta?" in command(shop, "submissions", "site", "--csv").stdout


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"email": ""}, "`email` or `phone`"),
        ({"email": "ada at home"}, "email: must be"),
        ({"phone": "call me"}, "phone: must be"),
        ({"name": " "}, "name"),
        ({"message": "a\x00b"}, "control characters"),
        ({"message": "a" * 5001}, "5000"),
        ({"mesage": "typo"}, "mesage"),
    ],
)
def test_a_bad_request_names_its_fault(change, cause):
    with pytest.raises(InvalidInput, match=cause):
        Enquiry.parse(ARGUMENTS["submit_enquiry"] | change)


def test_details_as_people_type_them():
    typed = {"name": " Ada  Quill ", "email": "Ada@Mail.Example ", "phone": "+44 (0)1632 960-123"}
    form = AppointmentRequest.parse(typed | {"preferredTime": "2999-01-31 14:30"})
    assert (form.name, form.email) == ("Ada Quill", "Ada@mail.example")
    assert form.preferred_time == "2999-01-31T14:30"
    for time, cause in [("01/02/2999", "written as"), ("2001-01-01", "past")]:
        with pytest.raises(InvalidInput, match=cause):
            AppointmentRequest.parse(typed | {"preferredTime": time})
