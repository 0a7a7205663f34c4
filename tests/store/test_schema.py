import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

from agentlayer.core.errors import Unavailable
from agentlayer.core.settings import Settings
from agentlayer.store import migrations
from agentlayer.store.database import Database, metadata
from agentlayer.store.schema import FORMAT, FORMAT_TABLE, DatabaseRole, migrate
from agentlayer.store.store import Store
from agentlayer.store.traffic import analytics_metadata


def test_the_format_is_that_of_the_latest_migration():
    assert ScriptDirectory(migrations.__path__[0]).get_current_head() == FORMAT


@pytest.mark.both_databases
def test_the_migrations_make_the_tables_that_the_code_declares(tmp_path, database):
    settings = Settings(_env_file=None, home=tmp_path, **database)
    with closing(Database(settings.database)) as empty:
        migrate(empty, set(DatabaseRole))
        with empty.read() as connection:
            context = MigrationContext.configure(connection, opts={"version_table": FORMAT_TABLE})
            assert compare_metadata(context, [metadata, analytics_metadata]) == []


@pytest.mark.both_databases
def test_a_new_database_may_be_opened_by_many_at_once(tmp_path, database):
    def organisations(_):
        with closing(Store(Settings(_env_file=None, home=tmp_path, **database))) as store:
            return [org.slug for org in store.organisations.all()]

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(organisations, range(6))) == [["default"]] * 6


@pytest.mark.both_databases
def test_a_database_from_a_newer_release_is_refused(layer):
    layer.runtime.store.database.change(text(f"UPDATE {FORMAT_TABLE} SET version_num = '9999'"))
    with pytest.raises(Unavailable, match="newer release"):
        Store(layer.runtime.settings)


def test_analytics_from_a_newer_release_are_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "analytics.db")) as newer:
        newer.execute(f"CREATE TABLE {FORMAT_TABLE} AS SELECT '9999' AS version_num")
    store = Store(Settings(_env_file=None, home=tmp_path))
    with closing(store), pytest.raises(Unavailable, match=r"analytics\.db is from a newer release"):
        store.traffic.forget_site("any")


def test_a_file_that_is_no_database_is_named_as_the_cause(tmp_path):
    (tmp_path / "agentlayer.db").write_text("These are notes. " * 100)
    with pytest.raises(Unavailable, match="not a database"):
        Store(Settings(_env_file=None, home=tmp_path))
