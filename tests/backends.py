"""Postgres and S3 for tests, on the servers that `.ci/services start` names in TEST_ variables."""

import os
from contextlib import contextmanager
from urllib.parse import urlsplit
from uuid import uuid4

import pytest

on_both = pytest.mark.parametrize("backend", ["sqlite", "postgres"])


class Servers:
    """A database of this run's own. Each place in it is a schema, with a prefix in the bucket."""

    def __init__(self):
        self._server = os.environ["TEST_POSTGRES_URL"]
        self._s3 = urlsplit(os.environ["TEST_S3_URL"])
        self._databases = []
        self._url = self.new_database()

    def new_database(self):
        self._databases.append(name := f"test_{uuid4().hex}")
        execute(self._server, f"CREATE DATABASE {name}")
        return f"{self._server.rpartition('/')[0]}/{name}"

    @contextmanager
    def place(self):
        """The settings of an empty store."""
        name = f"test_{uuid4().hex}"
        execute(self._url, f"CREATE SCHEMA {name}")
        own = f"options=-csearch_path%3D{name}&application_name={name}"
        try:
            yield {
                "TUTOR_DATABASE_URL": f"{self._url}?{own}",
                "TUTOR_BLOB_URL": f"s3:/{self._s3.path}/{name}",
                "AWS_ENDPOINT_URL": f"http://{self._s3.hostname}:{self._s3.port}",
                "AWS_ACCESS_KEY_ID": self._s3.username,
                "AWS_SECRET_ACCESS_KEY": self._s3.password,
                "AWS_DEFAULT_REGION": "us-east-1",
                "AWS_EC2_METADATA_DISABLED": "true",
            }
        finally:
            left_open = f"FROM pg_stat_activity WHERE application_name = '{name}'"
            execute(self._url, f"SELECT pg_terminate_backend(pid) {left_open}")

    def close(self):
        for name in self._databases:
            execute(self._server, f"DROP DATABASE {name} WITH (FORCE)")


def execute(url, statement):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement)
