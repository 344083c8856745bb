"""`python -m tutorgraph.server` prints the OpenAPI document, for generating a client."""

import json

from tutorgraph.server.app import create_app

print(json.dumps(create_app().openapi(), indent=2))
