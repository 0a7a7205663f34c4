import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from agentlayer.core.errors import Clash, Unavailable
from agentlayer.store.database import metadata
from agentlayer.store.store import Store


def test_the_migrations_make_the_tables_that_the_code_declares(layer):
    with layer.runtime.store.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_database_from_a_newer_release_is_refused(layer):
    with layer.runtime.store.database.write() as connection:
        connection.execute(text("INSERT INTO alembic_version VALUES ('9999')"))
    with pytest.raises(Unavailable, match="newer release"):
        Store(layer.runtime.settings.database)


def test_a_file_that_is_no_database_is_named_as_the_cause(tmp_path):
    (tmp_path / "notes.db").write_text("These are notes. " * 100)
    with pytest.raises(Unavailable, match="not a database"):
        Store(f"sqlite:///{tmp_path / 'notes.db'}")


def test_a_run_that_was_overtaken_cannot_publish(layer, serve):
    url = serve({}).url
    first = layer.analyse(url)
    layer.analyse(url)
    with pytest.raises(Clash):
        layer.runtime.store.revisions.publish(first.site, first.revision.replace(number=3))
