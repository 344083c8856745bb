"""The skills. A module here that defines `SKILL`, with one prompt template, is a whole skill."""

from functools import cache
from graphlib import TopologicalSorter
from importlib import import_module
from pkgutil import iter_modules

from tutorgraph.study.skill import Skill


@cache
def skills() -> dict[str, Skill]:
    """Every skill by name, each after those that it takes as input."""
    modules = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
    found: dict[str, Skill] = {module.SKILL.name: module.SKILL for module in modules}
    order = TopologicalSorter({name: skill.needs for name, skill in found.items()})
    return {name: found[name] for name in order.static_order()}
