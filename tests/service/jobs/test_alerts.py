"""Alerts for people: Slack and email."""

import csv
import io
import json
from contextlib import closing

import pytest

from agentlayer.core.access import LOCAL
from agentlayer.core.errors import InvalidInput
from agentlayer.core.settings import Settings
from agentlayer.core.webhooks import NewWebhook
from agentlayer.service.jobs.sweep import sweep
from agentlayer.service.webhooks.mail import Mail, MailNotSent, send_mail
from agentlayer.service.webhooks.subscriptions import create_webhook
from support.html import page, product
from support.installation import Installation
from support.keys import bearer, make_key, make_tenant
from support.origin import Reply
from support.relay import Relay, certificate_in
from support.shop import stock

SENDER = "Northwind Digital <alerts@northwind.example>"
CONTACT = page("Contact", '<p>Write to <a href="mailto:hi@larch.example">hi@larch.example</a></p>')


@pytest.fixture
def relay():
    with closing(Relay()) as server:
        yield server


@pytest.fixture
def layer(tmp_path, database, relay):
    mail = {"smtp_url": f"smtp://127.0.0.1:{relay.port}", "smtp_from": SENDER}
    mail["smtp_recipients"] = "@Northwind.example, typo@larch.example, shop@larch.example"
    with closing(Installation(tmp_path, allow_networks="127.0.0.1/32", **mail, **database)) as own:
        own.key = bearer(make_key(own, "write"))
        yield own


def api(layer, method, path, status=200, **body):
    reply = layer.client.request(method, f"/api/v1/{path}", json=body or None, headers=layer.key)
    assert reply.status_code == status, reply.text
    return reply.json() if reply.content else None


def test_a_run_sends_people_one_message_in_plain_words(layer, serve, relay):
    name = "Bell &lt;!channel&gt; =?utf-8?q?=0ABcc:_x@evil.example?="
    shop, slack = serve({"/p/bell": product("Bell", "9.00"), **stock(6)}), serve({"*": Reply("ok")})
    layer.analyse(shop.url)
    api(layer, "PATCH", "sites/site", name=name.replace("&lt;", "<").replace("&gt;", ">"))
    api(layer, "POST", "webhooks", 201, url=" Pat@Northwind.Example ")
    api(layer, "POST", "webhooks", 201, url=f"{slack.url}/services/T1", format="Slack")
    shop.routes |= dict.fromkeys(stock(6), Reply("Down", 403))
    shop.routes["/p/bell"] = product("Bell", "11.00")
    layer.analyse(shop.url)
    sweep(layer.runtime)

    ((recipients, mail),) = relay.mail
    assert (recipients, mail["From"], mail["Bcc"]) == (["Pat@northwind.example"], SENDER, None)
    assert mail["Subject"].endswith("1 change and a warning")
    (posted,) = (json.loads(request.body)["text"] for request in slack.requests)
    assert "&lt;!channel&gt;" in posted
    for text in (mail.get_content(), posted):
        assert "Bell: price went from 9.00 EUR to 11.00 EUR" in text
        assert "6 of 8 known pages could not be rechecked" in text


def test_only_the_operator_can_have_a_stranger_mailed(layer, serve):
    layer.analyse(serve({}).url)
    strangers = ("x@larch.example", "x@notnorthwind.example", "x@northwind.example.org")
    for address in strangers:
        assert "SMTP_RECIPIENTS" in api(layer, "POST", "webhooks", 403, url=address)["detail"]
        api(layer, "PATCH", "sites/site", 403, config={"webhooks": {"default": address}})
    layer.key = bearer(make_tenant(layer, "alder"))
    api(layer, "POST", "webhooks", 403, url=strangers[0])
    api(layer, "POST", "webhooks", 201, url="Shop@larch.example")
    layer.key = bearer(make_key(layer, "operator"))
    api(layer, "POST", "webhooks", 201, url=strangers[0])


def test_a_test_message_says_whether_it_arrived(layer, serve, relay):
    receiver = serve({"/hook": Reply("", 200)})
    mailbox = api(layer, "POST", "webhooks", 201, url="mailto:pat@northwind.example")["id"]
    program = api(layer, "POST", "webhooks", 201, url=f"{receiver.url}/hook")["id"]
    assert api(layer, "POST", f"webhooks/{mailbox}/test")["status"] == 250
    assert api(layer, "POST", f"webhooks/{program}/test")["status"] == 200
    assert json.loads(receiver.requests[0].body)["type"] == "webhook.test"
    relay.reply = "550 No such user"
    assert "550 No such user" in api(layer, "POST", f"webhooks/{mailbox}/test")["error"]
    layer.key = bearer(make_key(layer, "read"))
    api(layer, "POST", f"webhooks/{mailbox}/test", 403)
    assert len(relay.mail) == 1


@pytest.mark.both_databases
def test_an_enquiry_is_mailed_replayed_and_deleted(layer, serve, relay):
    def enquiries():
        sweep(layer.runtime)
        return api(layer, "GET", "sites/site/submissions").get("submissions", [])

    layer.analyse(serve({"/contact": CONTACT}).url)
    api(layer, "PATCH", "sites/site", config={"webhooks": {"default": "typo@larch.example"}})
    sent = {"name": "Ada", "email": "ada@example.com", "phone": "0871234567", "message": "A;=1+1"}
    layer.client.post("/ai/site/actions/submit_enquiry", json=sent, headers=layer.key)
    relay.reply = "550 No such user"
    (enquiry,) = enquiries()
    assert (enquiry["sender"], enquiry["delivery"]["status"]) == ("test", "failed")

    text = layer.client.get("/api/v1/sites/site/submissions?format=csv", headers=layer.key).text
    assert next(csv.DictReader(io.StringIO(text)))["phone"] == "'0871234567"
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=";") for cell in row]
    assert not any(cell.startswith("=") for cell in cells)

    relay.reply, replay = "250 OK", f"webhooks/deliveries/{enquiry['delivery']['id']}/replay"
    api(layer, "POST", replay, 202)
    assert enquiries()[0]["delivery"]["status"] == "delivered"
    api(layer, "PATCH", "sites/site", config={"webhooks": {"default": "shop@larch.example"}})
    api(layer, "POST", replay, 409)
    api(layer, "POST", f"sites/site/submissions/{enquiry['id']}/resend", 202)
    enquiries()
    recipients, mail = relay.mail[-1]
    assert (recipients, mail["Reply-To"]) == (["shop@larch.example"], "ada@example.com")
    assert "enquiry from Ada" in mail["Subject"] and "Phone: 0871234567" in mail.get_content()

    api(layer, "DELETE", f"sites/site/submissions/{enquiry['id']}", 204)
    assert enquiries() == [] and not api(layer, "GET", "webhooks/deliveries").get("deliveries")


@pytest.mark.both_databases
def test_a_removed_slack_webhook_is_disabled_and_not_replayed_to(layer, shop, serve):
    slack = serve({})
    api(layer, "POST", "webhooks", 201, url=f"{slack.url}/services/T1", format="slack")
    shop.routes["/p/bell"] = product("Bell", "11.00")
    layer.analyse(shop.url)
    sweep(layer.runtime)
    (delivery,) = api(layer, "GET", "webhooks/deliveries")["deliveries"]
    assert delivery["status"] == "failed"
    api(layer, "POST", f"webhooks/deliveries/{delivery['id']}/replay", 409)


@pytest.mark.parametrize(
    "typed", ["mailto:a@b.example?bcc=c@d.example", "a@b.example, c@d.example", "mailto:", "a@b"]
)
def test_a_mailbox_is_one_plain_address(typed):
    with pytest.raises(InvalidInput, match="one email address"):
        NewWebhook.parse({"url": typed})


def test_email_is_refused_until_there_is_a_relay(tmp_path):
    with closing(Installation(tmp_path)) as layer, pytest.raises(InvalidInput, match="SMTP_URL"):
        create_webhook(layer.runtime, LOCAL, NewWebhook(url="pat@northwind.example"))


@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_a_password_is_sent_only_over_verified_tls(tmp_path, monkeypatch, relay):
    def send(server):
        url = f"smtp://pat:p%40ss@127.0.0.1:{server.port}"
        settings = Settings(_env_file=None, smtp_url=url, smtp_from=SENDER)
        send_mail(settings, "a@b.example", Mail(subject="سلام", text="قیمت"), "1", timeout=60)

    with pytest.raises(MailNotSent, match="STARTTLS"):
        send(relay)
    certificate, context = certificate_in(tmp_path)
    with closing(Relay(tls_context=context)) as secure:
        with pytest.raises(MailNotSent, match="certificate verify failed"):
            send(secure)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        send(secure)
    assert (relay.logins, secure.logins) == ([], [(b"pat", b"p@ss")])
    assert secure.mail[0][1]["Subject"] == "سلام"
