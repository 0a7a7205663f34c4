"""Commands for API keys and organisations."""

from typing import Annotated

import typer
from typer import Argument, Option

from ....core.access import LOCAL, IssuedKey, Key, Tier
from ....core.clock import now, rfc3339
from ....core.errors import InvalidInput
from ....core.shape import known
from ..common import AsJson, as_slug, not_blank, open_runtime, whole_number
from ..output import note, say, say_json, say_table

app = typer.Typer()
keys = typer.Typer(help="Make, list and revoke API keys.", no_args_is_help=True)
orgs = typer.Typer(help="Make and list organisations.", no_args_is_help=True)
app.add_typer(keys, name="keys")
app.add_typer(orgs, name="orgs")


@keys.command("create")
def create_key(
    name: Annotated[str, Argument(metavar="NAME", help="What the key is for.")] = "",
    tier: Annotated[
        Tier | None,
        Option(
            help="Which actions it may call. By default authenticated; for a read key, public.",
            case_sensitive=False,
        ),
    ] = None,
    scopes: Annotated[
        list[str] | None,
        Option(
            "--scope", metavar="SCOPE", help="What it may manage: read, write, admin or operator."
        ),
    ] = None,
    admin: Annotated[
        bool, Option("--admin", help="Every tier and scope that it can have.")
    ] = False,
    site: Annotated[
        str | None,
        Option(metavar="SLUG", callback=as_slug, help="The one site that it is good for."),
    ] = None,
    org: Annotated[
        str | None,
        Option(metavar="NAME", callback=not_blank, help="The organisation that owns it."),
    ] = None,
    expires_at: Annotated[
        str | None,
        Option("--expires", metavar="TIME", callback=not_blank, help="Such as 2030-01-31, in UTC."),
    ] = None,
    rate_limit: Annotated[
        int | None, Option(metavar="N", parser=whole_number, help="Requests a minute.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make a key, and print it. It cannot be shown again."""
    from ....service.access import keys as service

    wanted = " ".join(scopes or ()).replace(",", " ").split()
    if admin:
        wanted += service.widest_scopes(org, site)
    request = {
        "name": name,
        "tier": tier or (Tier.RESTRICTED if admin else None),
        "scopes": wanted,
        "site": site,
        "expiresAt": expires_at,
        "rateLimit": rate_limit,
    }
    key = service.create_key(open_runtime(), LOCAL, service.NewKey.parse(known(request)), org)
    if as_json:
        say_json(key)
    else:
        _show_once(key)


def _show_once(key: IssuedKey) -> None:
    scopes = ", ".join(key.scopes) or "none"
    note(f"Key {key.id} has the tier {key.tier}. Scopes: {scopes}. It cannot be shown again:")
    say(key.key)


@keys.command("list")
def list_keys(as_json: AsJson = False) -> None:
    """List the keys of every organisation."""
    from ....service.access import keys as service

    found = service.list_keys(open_runtime(), LOCAL)
    if as_json:
        say_json({"keys": [key.to_json() for key in found]})
    elif not found:
        note("There are no keys yet. Make one with `agentlayer keys create --admin`.")
    else:
        say_table(
            ("ID", "BEGINS", "NAME", "ORG", "SITE", "TIER", "SCOPES", "STATE", "MADE BY"),
            map(_row, found),
        )


def _row(key: Key) -> tuple[str, ...]:
    state = "revoked" if key.revoked_at else "valid"
    if key.expires_at and not key.revoked_at:
        state = f"until {rfc3339(key.expires_at)}" if key.expires_at > now() else "expired"
    scopes = ",".join(key.scopes)
    site = key.site or "all"
    return key.id, key.prefix, key.name, key.org, site, key.tier, scopes, state, key.created_by


@keys.command("revoke")
def revoke_key(
    key_id: Annotated[str, Argument(metavar="ID", help="As `keys list` shows it.")],
    keep: Annotated[
        bool, Option("--keep", help="Keep the keys and webhooks that it made, to rotate it.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Revoke a key for good, with the keys and webhooks that it made."""
    from ....service.access import keys as service
    from ....service.access import revocation

    if key_id.strip().startswith(service.PREFIX):
        raise InvalidInput("Give the key's id, which `keys list` shows beside how the key begins.")
    runtime = open_runtime()
    done = revocation.revoke_key(runtime, LOCAL, key_id, keep=keep)
    if as_json:
        say_json(done)
    else:
        say(f"Revoked {done.id} ({done.name or done.prefix}).")
        for line in revocation.what_else_ended(runtime, LOCAL, done):
            say(line)


@orgs.command("create")
def create_org(
    name: Annotated[str, Argument(metavar="NAME", help="The organisation's name.")],
    slug: Annotated[
        str, Option(metavar="NAME", help="It begins the slugs of the organisation's sites.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Make an organisation, and print its first admin key."""
    from ....service.access.keys import NewOrganisation, create_organisation

    request = NewOrganisation.parse({"name": name, "slug": slug})
    org = create_organisation(open_runtime(), LOCAL, request)
    if as_json:
        say_json(org)
    else:
        note(f"Made the organisation {org.slug}.")
        _show_once(org.admin_key)


@orgs.command("list")
def list_orgs(as_json: AsJson = False) -> None:
    """List the organisations."""
    from ....service.access.keys import list_organisations

    found = list_organisations(open_runtime(), LOCAL)
    if as_json:
        say_json({"orgs": [org.to_json() for org in found]})
    else:
        say_table(("ORG", "NAME"), ((org.slug, org.name) for org in found))
