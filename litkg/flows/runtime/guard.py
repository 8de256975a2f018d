"""`python -m litkg.flows.runtime.guard NAME COMMAND...` runs a worker for as long as its own standard input is open.

The pipe closes however `litkg schedule` ends, also by kill -9. The worker and every process that it started are then
stopped. They are stopped too if the worker dies, which would otherwise leave its night running unwatched.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

from litkg.errors import PrefectError
from litkg.flows.runtime.client import reaching_prefect

_PATIENCE = 15  # seconds for a night to let go of its lease and report its end


def guard(command: list[str]) -> int:
    """Run the command, and give its exit status once it and all its descendants have ended."""
    reader = threading.Thread(target=os.read, args=(sys.stdin.fileno(), 1), daemon=True)
    reader.start()
    worker = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    family: set[psutil.Process] = set()
    while reader.is_alive() and worker.poll() is None:
        reader.join(1)
        # Flow runs have sessions of their own, so once the worker is dead nothing else leads to them.
        family = {process for process in family if process.is_running()} | set(psutil.Process().children(True))
    _stop(list(family | set(psutil.Process().children(True))))
    return worker.wait()


def _stop(processes: list[psutil.Process]) -> None:
    for stop in (psutil.Process.terminate, psutil.Process.kill):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                stop(process)
        _, processes = psutil.wait_procs(processes, timeout=_PATIENCE)


def _report_stopped(worker: str) -> None:
    """A stopped night may not get to say so, and a killed schedule cannot. Its next start tries again."""
    from prefect.client.orchestration import get_client

    from litkg.flows.runtime.crashes import crash_orphans

    with suppress(PrefectError), reaching_prefect(), get_client(sync_client=True) as client:
        crash_orphans(client, worker)


if __name__ == "__main__":
    parent = os.getppid()
    status = guard(sys.argv[2:])
    if os.getppid() != parent and sys.argv[1]:
        _report_stopped(sys.argv[1])
    sys.exit(status)
