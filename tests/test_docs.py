import re
from pathlib import Path

import pytest

from agentlayer.api.server.app import create_app
from agentlayer.core.settings import PREFIX, Settings
from support.surface import commands, flags_of

ROOT = Path(__file__).parent.parent
DOCS = "\n".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))


@pytest.mark.parametrize("name", Settings.model_fields)
def test_every_setting_is_documented(name):
    assert f"`{name.upper()}`" in (ROOT / "docs/settings.md").read_text()
    assert f"{PREFIX}{name.upper()}=" in (ROOT / ".env.example").read_text()


def test_every_route_is_documented(layer):
    paths = create_app(layer.runtime, None).openapi()["paths"]
    ends = (path.removeprefix("/ai/{site}/").removeprefix("/api/v1/") for path in paths)
    assert [end for end in ends if f"{end}`" not in DOCS and f"{end}?" not in DOCS] == []


def test_every_command_and_flag_is_documented():
    reference, missing = (ROOT / "docs/commands.md").read_text().splitlines(), []
    for name, command in commands():
        rows = " ".join(row for row in reference if re.search(f"`{name}[ `]", row))
        wanted = {name, *flags_of(command)} - {"--json"}
        missing += [(name, word) for word in sorted(wanted) if word not in rows]
    assert missing == []
