"""A Prefect server on loopback: `python -m litkg.flows.runtime.server FOLDER [PORT]`, started by `LocalServer`.

It prints its port once it answers, and stops when its standard input closes, so it never outlives its parent.
With a port it is a full server. Without one it serves a single command: any free port, no scheduler, no UI.
"""

import asyncio
import gc
import socket
import sys
import threading
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock


async def _prepare_database(folder: Path) -> None:
    """Migrate once for each Prefect release. A first migration that was cut short cannot be resumed."""
    from prefect.server.database import provide_database_interface

    stamp = folder / "migrated-for"
    with FileLock(folder / "migration.lock"):
        if not stamp.exists():
            for part in folder.glob("prefect.db*"):
                part.unlink()
        elif stamp.read_text() == version("prefect") and (folder / "prefect.db").exists():
            return
        await provide_database_interface().create_db()
        stamp.write_text(version("prefect"))


async def _serve(folder: Path, listener: socket.socket, full: bool) -> None:
    import uvicorn
    from prefect.server.api.server import create_app

    await _prepare_database(folder)
    server = uvicorn.Server(uvicorn.Config(create_app(ephemeral=not full), log_level="error"))

    def stop_with_parent() -> None:
        sys.stdin.read()
        server.should_exit = True

    threading.Thread(target=stop_with_parent, daemon=True).start()
    serving = asyncio.create_task(server.serve([listener]))
    while not (server.started or serving.done()):
        await asyncio.sleep(0.01)
    if server.started:
        gc.freeze()
        gc.enable()
        print(listener.getsockname()[1], flush=True)
    await serving


def main(folder: str, port: str = "0") -> None:
    gc.disable()  # start-up makes millions of objects, and keeps them
    listener = socket.create_server(("127.0.0.1", int(port)))
    asyncio.run(_serve(Path(folder), listener, full=port != "0"))


if __name__ == "__main__":
    main(*sys.argv[1:])
