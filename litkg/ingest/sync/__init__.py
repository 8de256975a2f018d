"""Turns records, rules and decisions into changes of the graph."""
