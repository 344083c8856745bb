"""The graph that `langgraph.json` names. A LangGraph server brings its own checkpointer."""

from tutorgraph.graph.build import build_graph

graph = build_graph(checkpointer=None)
