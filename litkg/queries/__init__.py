"""Named queries, their parameters and their latency, and what a user's own Cypher needs."""
