"""Timing calls and whole processes."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Timed:
    seconds: float
    megabytes: float  # the peak of the largest process
    output: bytes

    @property
    def summary(self):
        return json.loads(self.output)

    @property
    def stages(self):
        """A flow's stages of a second or more."""
        return ", ".join(f"{stage} {spent:.0f}" for stage, spent in self.summary["seconds"].items() if spent >= 1)


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def timed(command, folder, **variables):
    """Run a command in a folder, with none of the shell's litkg settings."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("NEO4J_", "LITKG_"))}
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, env=environment | variables, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(map(str, command))} failed")
    return Timed(time.perf_counter() - started, usage.ru_maxrss / 1024, output)


def litkg(folder, *arguments, **variables):
    return timed([sys.executable, "-m", "litkg", *map(str, arguments), "--json"], folder, **variables)
