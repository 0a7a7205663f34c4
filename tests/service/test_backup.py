import subprocess

import pytest

from agentlayer.core.errors import Clash
from agentlayer.service.operations.backup import back_up
from support.html import product
from support.installation import Installation
from support.postgres import new_database


def bell_price(home, **settings):
    restored = Installation(home, **settings)
    try:
        return restored.ask("What is the price of the bell?")["answer"]
    finally:
        restored.close()


def test_a_backup_restores(layer, database, serve, tmp_path):
    layer.analyse(serve({"/bell": product("Bell", "9.00")}).url)
    copy = tmp_path / "copy"
    back_up(layer.runtime, copy)
    if not database:
        assert "9.00" in bell_price(copy)
        return
    with new_database() as url:
        subprocess.run(["pg_restore", f"--dbname={url}", copy / "postgresql.dump"], check=True)
        assert "9.00" in bell_price(copy, **database | {"database_url": url})


def test_a_backup_overwrites_nothing(layer, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(Clash, match="not empty"):
        back_up(layer.runtime, tmp_path)
