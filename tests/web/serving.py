"""A real server in a thread of the test's process."""

import socket
import threading
import time
from contextlib import closing, contextmanager

import httpx
import uvicorn

from litkg import Library
from litkg.web.app import create_app
from litkg.web.guard import token_of
from litkg.web.service import Service


class Site(httpx.Client):
    """A client that has the token."""

    def __init__(self, port, settings, service=None):
        self.url, self.token, self.settings, self.service = (
            f"http://127.0.0.1:{port}",
            token_of(settings),
            settings,
            service,
        )
        super().__init__(
            base_url=self.url, headers={"authorization": f"Bearer {self.token}"}, timeout=120, trust_env=False
        )

    def decide(self, reviewer, kind, start, end, decision, was=None):
        link = {"kind": kind, "start": start, "end": end, "decision": decision, "was": was}
        return self.post("/api/decisions", json={"reviewer": reviewer, "decisions": [link]})


@contextmanager
def served(settings):
    with (
        Library(settings) as library,
        closing(Service(library)) as service,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        server = uvicorn.Server(uvicorn.Config(create_app(service), log_level="warning", ws="none", lifespan="off"))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with Site(listener.getsockname()[1], settings, service) as site:
                yield site
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


def eventually(holds, seconds=120):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.2)
