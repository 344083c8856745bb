"""`python -m tests.standin`: prints its environment as one JSON line, serves until stdin closes."""

import argparse
import json
import pkgutil
import sys

from tests.standin import StandIn
from tutorgraph.context.tokens import encoding

parser = argparse.ArgumentParser()
parser.add_argument("--providers", default="openai")
parser.add_argument("--port", type=int, default=0)
parser.add_argument("--first-token-delay", type=float, default=0)
parser.add_argument("--tokens-per-second", type=float)
parser.add_argument("--respond", type=pkgutil.resolve_name, help="module:function")
arguments = parser.parse_args()

encoding()
with StandIn(arguments.port) as standin:
    standin.recording = False
    standin.first_token_delay = arguments.first_token_delay
    standin.tokens_per_second = arguments.tokens_per_second
    standin.respond = arguments.respond or standin.respond
    print(json.dumps(standin.environment(arguments.providers)), flush=True)
    sys.stdin.read()
