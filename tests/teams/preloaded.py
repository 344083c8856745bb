"""The parent from which servers are forked, so that starting one costs no imports."""

import gc
import importlib
import os

import uvicorn

from tutorgraph.checkpoints.savers import open_saver
from tutorgraph.context.terms import terms
from tutorgraph.context.tokens import count_tokens
from tutorgraph.models import chat
from tutorgraph.server.app import create_app
from tutorgraph.settings import Settings
from tutorgraph.store.database import open_store


def preload():
    for module in (
        "boto3",
        "langchain_openai",
        "openai.resources.chat",
        "sqlalchemy.dialects.postgresql.psycopg",
        "tutorgraph.checkpoints.postgres",
        "tutorgraph.checkpoints.sqlite",
        "tutorgraph.library.search.ranking",
        "tutorgraph.models.compatible",
    ):
        importlib.import_module(module)
    count_tokens("warm")
    terms("warm 预热")
    gc.freeze()


def within(environment, folder, work, *arguments):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    work(*arguments)


def serve(listener):
    chat.PAUSES = tuple(pause / 50 for pause in chat.PAUSES)
    config = uvicorn.Config(create_app(), lifespan="on", log_config=None, access_log=False)
    uvicorn.Server(config).run([listener])


def write_at_once(start, learner):
    start.wait()
    with open_store(Settings()).write(learner):
        pass
    open_saver(Settings()).owners()


if os.environ.get("TEST_PRELOAD"):
    preload()
