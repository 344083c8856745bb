import sys
from xml.etree import ElementTree

import pytest

from benchmarks.peers import systems
from benchmarks.peers.chart import draw
from benchmarks.peers.tokens import cached_tokens
from tests.standin import openai_wire


def asked(*texts):
    messages = [{"role": "user", "content": text} for text in texts]
    return openai_wire.read("openai", {"model": "any", "messages": messages})


@pytest.mark.parametrize(
    ("prompts", "cached"),
    [
        ([[" cat" * 5000]], 0),
        ([[" cat" * 3000], [" cat" * 3000, " dog" * 3000]], 0),  # under the provider's minimum
        ([[" cat" * 5000], ["Now:", " cat" * 5000]], 0),
        ([[" cat" * 5000], ["Between"], [" cat" * 5000, " dog" * 900]], 5000),
    ],
    ids=["first", "short", "not a prefix", "shared"],
)
def test_only_a_long_shared_prefix_is_cached(prompts, cached):
    assert cached_tokens([asked(*texts) for texts in prompts]) == pytest.approx(cached, rel=0.01)


def test_a_peer_that_fails_is_reported_and_gets_no_figure(standin, monkeypatch):
    monkeypatch.setattr(systems, "python_of", lambda _: sys.executable)
    with systems.field_of([systems.System("broken", "peer", ["nowhere"])], standin) as field:
        field.say("Hello")
        field.rest()
    (failure,) = field.failures
    assert (field.running, failure.what, failure.met) == ({}, "broken", False)
    assert "No module named nowhere" in failure.measured


def test_the_charts_bars_are_to_scale():
    chart = ElementTree.fromstring(draw({"a <peer>": [5, 1000], "tutorgraph": [1, 100]}))
    assert [bar.get("width") for bar in chart.findall("{*}rect")[1:]] == ["30", "300"]
    assert "1,000 (10.0×)" in chart.itertext()
