import pytest

from benchmarks.measure_scale import untimed
from benchmarks.scale import commands, routes, screens


def test_every_command_route_and_screen_has_a_timing():
    assert untimed() == []


@pytest.mark.parametrize(
    ("door", "name"),
    [(commands, "tutor user list"), (routes, "GET /api/collections"), (screens, "/app/knows")],
)
def test_one_without_a_timing_is_named(door, name, monkeypatch):
    monkeypatch.setattr(door, "CALLS", [call for call in door.CALLS if call.text != name])
    assert untimed() == [name]
