"""Hosts Prefect: its client, a server on loopback, and the schedule with its worker."""
