"""A database of its own for each test, on the server that TEST_POSTGRES_URL names."""

import os
from contextlib import contextmanager
from uuid import uuid4

import psycopg
import pytest


@contextmanager
def new_database(options=""):
    server = os.environ.get("TEST_POSTGRES_URL")
    if not server:
        pytest.skip("needs PostgreSQL: run `.ci/with-services make test`")
    name = f"test_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} {options}")
        try:
            yield f"{server.rpartition('/')[0]}/{name}"
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
