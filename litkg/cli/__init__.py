"""The command line: parses flags, calls a `Library` or a flow, and prints."""
