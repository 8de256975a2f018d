"""Ranked search by topic, on an index in the home that follows the graph. It loads only numpy and tantivy."""
