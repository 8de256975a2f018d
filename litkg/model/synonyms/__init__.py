"""Keywords that name the same thing, learnt from the graph."""
