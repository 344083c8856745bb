"""How well the configured model tutors: labelled cases, put through the graph and scored."""
