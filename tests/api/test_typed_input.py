"""Times, numbers, filters and options as people type them, and exports after an owner's change."""

import json
from datetime import UTC, datetime

import anyio
import pytest
from mcp import Client, StdioServerParameters

from agentlayer import AgentLayer
from agentlayer.core.changes import ChangeQuery
from agentlayer.core.errors import InvalidInput
from agentlayer.core.settings import Settings
from agentlayer.core.site import CrawlConfig
from agentlayer.core.urls import typed_url
from agentlayer.service.access.keys import NewKey
from support.command import command
from support.html import product
from support.installation import COMMAND


@pytest.fixture
def shop(layer, serve):
    pages = {f"/products/{name}": product(name.title(), "9.00") for name in ("bell", "saddle")}
    layer.analyse(serve(pages).url)
    return layer


@pytest.mark.parametrize(
    ("typed", "hour"),
    [
        *((day, 0) for day in (" 2030-01-31 ", "20300131", 20300131, "2030/1/31", "31.01.2030")),
        *((day, 0) for day in ("1/31/2030", "31 jan 2030", "January 31, 2030", "1896048000")),
        *((time, 9) for time in ("2030-01-31 9:00", "31/01/2030 09:00:00", "2030-01-31t09:00z")),
        *((time, 9) for time in ("2030-01-31T10:00+01:00", "2030-01-31T10:00:00 01:00")),
    ],
)
def test_a_time_is_read_however_it_is_spelt(typed, hour):
    assert ChangeQuery.parse({"since": typed}).since == datetime(2030, 1, 31, hour, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("01/02/2030", "two ways"), ("2030", "not a date"), ("31/02/2030", "not a date")],
)
def test_an_unclear_time_is_refused(typed, cause):
    with pytest.raises(InvalidInput, match=f"until: .*{cause}.*2030-01-31"):
        ChangeQuery.parse({"until": typed})


@pytest.mark.parametrize("typed", ["1000", "1.000", "1,000", " 1 000 "])
def test_a_thousand_is_never_read_as_one(layer, typed):
    assert Settings(_env_file=None, retention_days=typed).retention_days == 1000
    assert CrawlConfig.parse({"maxPages": typed}).max_pages == 1000
    made = command(layer, "keys", "create", "--rate-limit", typed, "--json")
    assert json.loads(made.stdout)["rateLimit"] == 1000


def test_a_filter_that_could_match_nothing_does_not_pass_for_no_changes(shop):
    command(shop, "correct", "site", "company", "hours", "Mon 9-5")
    assert "Mo 09:00-17:00" in command(shop, "changes", "--entity", "Company").stdout
    refused = command(shop, "changes", "--entity", "Bell")
    assert refused.returncode == 2 and "--entity: must be a key" in refused.stderr


def test_an_unknown_users_folder_is_named_as_the_cause():
    with pytest.raises(InvalidInput, match="AGENTLAYER_HOME: no user has"):
        Settings.load(home="~no-such-user/data")


def test_a_folder_is_not_taken_for_a_host():
    with pytest.raises(InvalidInput, match="not a web address"):
        typed_url("/home/pat/site")


@pytest.mark.parametrize("option", ["--site", "--org", "--expires"])
def test_an_empty_bound_makes_no_unbounded_key(layer, option):
    refused = command(layer, "keys", "create", option, "")
    assert refused.returncode == 2 and option in refused.stderr
    assert command(layer, "keys", "list", "--json").stdout.strip() == '{"keys":[]}'


def test_an_empty_host_does_not_mean_every_interface(layer):
    # The port is out of range too, so that no server could start.
    refused = command(layer, "serve", "--host", "", "--port", "99999")
    assert refused.returncode == 2 and "'--host': it is empty" in refused.stderr


def test_a_field_that_is_given_twice_loses_no_value(shop):
    refused = command(shop, "add", "site", "product", "Pump", "features=Steel", "Features=Light")
    assert refused.returncode == 2 and "given twice" in refused.stderr
    command(shop, "add", "site", "product", "Pump", 'features=["Steel", "Light"]')
    assert shop.get("products.json")["products"][-1]["features"] == ["Steel", "Light"]


def test_a_kept_export_follows_an_owners_program_with_no_worker(shop, tmp_path):
    folder = tmp_path / "public"
    command(shop, "export", "site", folder, "--keep-fresh")
    with AgentLayer(shop.home) as layer:
        layer.correct("site", "Bell", hide=True)
        assert "Bell" not in (folder / "products.json").read_text("utf-8")
        layer.add("site", "notice", "Closed on 3 March.")
        assert "Closed on 3 March." in (folder / "company.json").read_text("utf-8")

    async def hide_over_stdio():
        arguments = [*COMMAND[1:], "mcp", "site", "--owner"]
        server = StdioServerParameters(command=COMMAND[0], args=arguments, env=shop.env)
        async with Client(server) as client:
            await client.call_tool("correct_facts", {"items": [{"entity": "Saddle", "hide": True}]})
            return (folder / "products.json").read_text("utf-8")

    assert "Saddle" not in anyio.run(hide_over_stdio)


def test_a_keys_expiry_is_read_as_other_times_are():
    assert NewKey.parse({"expiresAt": "31/01/2130"}).expires_at == datetime(2130, 1, 31, tzinfo=UTC)
