"""A night that someone starts from the browser. It is a process of its own, so the server stays quick and small."""

import os
import subprocess
import sys
import threading
from collections import deque
from typing import Literal

from litkg.errors import StoreBusy
from litkg.settings import Settings, as_variables

_LINES_KEPT = 60
_VARIABLES = {"PYTHONIOENCODING": "utf-8", "LITKG_NIGHTLY__SETTLE_SECONDS": "2"}


class NightJob:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._starting = settings, threading.Lock()
        self.state: Literal["none", "running", "succeeded", "failed"] = "none"
        self.lines: deque[str] = deque(maxlen=_LINES_KEPT)

    def start(self) -> None:
        with self._starting:
            if self.state == "running":
                raise StoreBusy("a run that was started here has not ended yet; the next run reads what is new")
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "litkg", "nightly"],
                env=os.environ | as_variables(self._settings) | _VARIABLES,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            )
            self.state, self.lines = "running", deque(maxlen=_LINES_KEPT)
        threading.Thread(target=self._follow, args=[process], daemon=True).start()

    def _follow(self, process: "subprocess.Popen[str]") -> None:
        with process:
            for line in process.stdout or ():
                self.lines.append(line.rstrip())
        self.state = "failed" if process.returncode else "succeeded"
