"""No input is a 500, or makes a file outside the data folder."""

import json
import os
from urllib.parse import quote

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from tests.server.scene import furnish, nest
from tests.server.test_isolation import requests_for

ODD = ["a\0b", "\ud800", "../x", "../../../x", "/x", "..", "%", "'\"\\\n", "𝓧" * 300]
EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", 5))


@pytest.fixture
def ids(agent, api, server):
    return furnish(api, server) | nest(api)


def with_each_string(value, odd):
    if isinstance(value, str):
        yield odd
    elif isinstance(value, list):
        yield from ([changed] for changed in with_each_string(value[0], odd))
    elif isinstance(value, dict):
        yield value | {odd: 1}
        for name, inner in value.items():
            yield from (value | {name: changed} for changed in with_each_string(inner, odd))


def test_odd_text_in_every_id_and_field(ids, api, home):
    document = api.read("/openapi.json")
    for odd in ODD:
        escaped = odd.encode(errors="surrogatepass")
        for name, request, _ in requests_for(document, dict.fromkeys(ids, "ODD")):
            if name != "delete_everything" and "json" not in request:
                query = "&".join(f"{key}={value}" for key, value in request.pop("params").items())
                url = f"{request['url']}?{query}".replace("ODD", quote(escaped, safe=""))
                assert api.request(**request | {"url": url}).status_code < 500, (name, odd)
        for name, request, _ in requests_for(document, ids):
            for body in with_each_string(request.pop("json", None), odd):
                sent = {
                    "content": json.dumps(body),
                    "headers": {"content-type": "application/json"},
                }
                assert api.request(**request, **sent).status_code < 500, (name, body)
        form = b'--b\r\nContent-Disposition: form-data; name="%s"; filename="%s.txt"\r\n\r\n'
        for path, field in [("/api/documents", b"files"), ("/api/import", b"file")]:
            content = form % (field, escaped) + b"a,b\r\n--b--\r\n"
            headers = {"content-type": "multipart/form-data; boundary=b"}
            assert api.post(path, content=content, headers=headers).status_code < 500, (path, odd)
    assert {path.name for path in home.parent.iterdir()} == {"home", "notes"}


def test_schemathesis_finds_no_500_and_no_response_outside_its_schema(ids, api, server, home):
    """Choosing a model is refused here, since TUTOR_MODEL is set: no made-up address is called."""
    schema = schemathesis.openapi.from_dict(api.read("/openapi.json"))
    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in sorted(operations, key=lambda operation: operation.method == "delete"):

        @settings(
            max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
        )
        @given(
            st.one_of(
                operation.as_strategy(generation_mode=m) for m in schemathesis.GenerationMode
            ),
            st.booleans(),
        )
        def check(case, made_up_ids):
            if not made_up_ids:
                known = ids.keys() & (case.path_parameters or {}).keys()
                case.path_parameters = {
                    **(case.path_parameters or {}),
                    **{n: ids[n] for n in known},
                }
            case.call_and_validate(
                base_url=server.url, checks=[not_a_server_error, response_schema_conformance]
            )

        check()
    assert {path.name for path in home.parent.iterdir()} <= {"home", "notes", ".hypothesis"}
