"""Commands that list, set and call a site's actions."""

import json
from typing import Annotated

import typer
from typer import Argument, Option

from ....core.access import LOCAL, Tier
from ....core.errors import InvalidInput
from ..common import AsJson, Slug, local_call, open_runtime
from ..output import say, say_json, say_table

app = typer.Typer()
_EXAMPLE = """Write them as '{"query": "pumps"}'."""


@app.command()
def actions(
    site: Slug,
    action: Annotated[
        str | None, Argument(metavar="ACTION", help="One action, to show or change.")
    ] = None,
    tier: Annotated[Tier | None, Option(help="Who may call it.", case_sensitive=False)] = None,
    enabled: Annotated[bool | None, Option("--enable/--disable", help="Offer it, or not.")] = None,
    as_json: AsJson = False,
) -> None:
    """List a site's actions, or tighten or disable one."""
    from ....service.actions.rules import RuleChange, action_setting, set_action_rule

    changing = tier is not None or enabled is not None
    if not action:
        if changing:
            raise InvalidInput("Name the action to change, after the site.")
        _list_actions(site, as_json)
        return
    runtime, change = open_runtime(), RuleChange(tier=tier, enabled=enabled)
    if changing:
        set_action_rule(runtime, LOCAL, site, action, change)
    setting = action_setting(runtime, LOCAL, site, action)
    if as_json:
        say_json(setting)
        return
    why_not = "the site has no evidence for it" if setting.enabled else "it is disabled"
    state = "is offered" if setting.offered else f"is not offered, because {why_not}"
    say(f"{setting.name} ({setting.tier}) {state}.\n{setting.description}")
    for evidence in setting.evidence:
        say(f"  {evidence.text} {evidence.url}")


def _list_actions(site: str, as_json: bool) -> None:
    from ....publish.files import JSON_FILES
    from ....service.publishing.files import publication_of

    opened = local_call(site)
    published = publication_of(opened.runtime, opened.snapshot, opened.runtime.settings.base_url)
    if as_json:
        say_json(JSON_FILES["actions.json"](published, 0))
    else:
        rows = (
            (a.name, a.tier, ", ".join(a.input_schema["properties"])) for a in published.actions
        )
        say_table(("ACTION", "TIER", "ARGUMENTS"), rows)


@app.command()
def call(
    site: Slug,
    action: Annotated[str, Argument(metavar="ACTION", help="A name that `actions` lists.")],
    arguments: Annotated[str, Argument(metavar="JSON", help="The arguments, as an object.")] = "{}",
    as_json: AsJson = False,
) -> None:
    """Call an action, as an agent would."""
    from ....service.actions.registry import perform

    try:
        parsed = json.loads(arguments.strip("\ufeff ") or "{}")
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"The arguments are not JSON ({error}). {_EXAMPLE}") from None
    if not isinstance(parsed, dict):
        raise InvalidInput(f"The arguments are not a JSON object. {_EXAMPLE}")
    result = perform(local_call(site), action, parsed)
    if as_json:
        say_json(result)
    else:
        say(json.dumps(result.to_json(), ensure_ascii=False, indent=2))
