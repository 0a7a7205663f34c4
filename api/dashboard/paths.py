"""The paths of the dashboard's pages."""

from urllib.parse import quote


def site_path(slug: str, *rest: str) -> str:
    return quote("/".join(["/sites", slug, *rest]))


def entity_path(slug: str, key: str) -> str:
    return site_path(slug, "knowledge", key)
