from pathlib import Path

import pytest

from agentlayer.api.server.app import create_app
from agentlayer.core.settings import PREFIX, Settings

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
