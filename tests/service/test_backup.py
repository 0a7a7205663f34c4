import subprocess
from contextlib import closing

import pytest

from agentlayer.core.errors import Clash, NotFound
from agentlayer.core.settings import Settings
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


@pytest.mark.both_databases
def test_a_backup_restores(layer, database, serve, tmp_path):
    layer.analyse(serve({"/bell": product("Bell", "9.00")}).url)
    copy = tmp_path / "copy"
    back_up(layer.runtime.settings, copy)
    if not database:
        assert "9.00" in bell_price(copy)
        return
    with new_database() as url:
        subprocess.run(["pg_restore", f"--dbname={url}", copy / "postgresql.dump"], check=True)
        assert "9.00" in bell_price(copy, **database | {"database_url": url})


def test_a_backup_overwrites_nothing(layer, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(Clash, match="not empty"):
        back_up(layer.runtime.settings, tmp_path)


def test_a_backup_of_a_mistyped_or_empty_data_folder_fails(layer, tmp_path):
    for settings in (Settings(_env_file=None, home=tmp_path / "typo"), layer.runtime.settings):
        with pytest.raises(NotFound, match="no site"):
            back_up(settings, tmp_path / "copy")
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_postgresql_with_options_in_its_url_and_no_encoding_works(serve, tmp_path):
    with new_database("ENCODING 'SQL_ASCII' TEMPLATE template0") as url:
        settings = {"database_url": f"{url}?options=-c%20lock_timeout%3D9s", "secret": "s"}
        with closing(Installation(tmp_path / "home", **settings)) as layer:
            layer.analyse(serve({"/bell": product("Glöckchen Bell", "9.00")}).url, slug="звон")
            assert layer.get("products.json", "звон")["products"][0]["name"] == "Glöckchen Bell"
            assert "postgresql.dump" in back_up(layer.runtime.settings, tmp_path / "copy")
