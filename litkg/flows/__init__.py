"""Prefect flows and tasks: order, retries and artifacts. The logic is in `Library`."""

import os

# Prefect reads these when it is imported, and reports usage to its makers without them.
os.environ.setdefault("DO_NOT_TRACK", "1")
os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
os.environ.setdefault("PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY", "false")
