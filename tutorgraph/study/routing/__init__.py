"""Which skills a message asks for, by rules alone. When unsure, the router abstains."""

from tutorgraph.study.routing.router import route
from tutorgraph.study.routing.steps import Route, Step
from tutorgraph.study.routing.topics import as_topic

__all__ = ["Route", "Step", "as_topic", "route"]
