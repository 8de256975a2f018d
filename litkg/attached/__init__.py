"""Working in place on a Neo4j graph with labels of its own, which the setting `[existing]` describes."""
