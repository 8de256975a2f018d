"""A Prefect server on loopback: `python -m litkg.flows.runtime.server FOLDER [PORT]`, started by `LocalServer`.

It prints its port once it answers, and stops when its standard input closes, so it never outlives its parent.
With a port it is a full server. Without one it serves a single command: any free port, no scheduler, no UI.
"""

import asyncio
import gc
import os
import shutil
import socket
import sqlite3
import sys
import threading
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from litkg.errors import InputError
from litkg.files import replacing


async def _prepare_database(folder: Path) -> None:
    """Migrate once for each Prefect release. A first migration that was cut short cannot be resumed."""
    from prefect.server.database import provide_database_interface

    stamp, database = folder / "migrated-for", folder / "prefect.db"
    with FileLock(folder / "migration.lock"):
        if not stamp.exists():
            for part in folder.glob("prefect.db*"):
                part.unlink()
            await _start_database(database)
        elif stamp.read_text() != version("prefect") or not database.exists():
            await provide_database_interface().create_db()
        else:
            return
        stamp.write_text(version("prefect"))


async def _start_database(database: Path) -> None:
    """Prefect's migrations take seconds, so their empty result is kept for the user's next home."""
    from prefect.server.database import provide_database_interface

    empty = Path(
        os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "litkg", f"prefect-{version('prefect')}.db"
    )
    with suppress(OSError):
        shutil.copyfile(empty, database)
        return
    database.unlink(missing_ok=True)
    await provide_database_interface().create_db()
    with (
        suppress(InputError, sqlite3.Error),
        replacing(empty, durable=True) as draft,
        closing(sqlite3.connect(database)) as connection,
    ):
        connection.execute("VACUUM INTO ?", [str(draft)])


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
