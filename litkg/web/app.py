"""The web application, and the server that runs it."""

import gc
import socket
from collections.abc import Callable
from contextlib import closing
from importlib.metadata import version
from urllib.parse import quote

import uvicorn
from fastapi import FastAPI, Request, Response, Security
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from litkg.errors import InputError, LitkgError
from litkg.library import Library
from litkg.memory import share_heaps
from litkg.web import annif, api
from litkg.web.guard import Guard, token_of
from litkg.web.pages import nodes, review, runs, search
from litkg.web.pages.rendering import render
from litkg.web.problems import described, problem
from litkg.web.service import Service


def create_app(service: Service) -> FastAPI:
    # FastAPI's own documentation pages would load their scripts from elsewhere.
    app = FastAPI(title="litkg", version=version("litkg"), docs_url=None, redoc_url=None)
    app.state.service = service
    for router in (annif.router, api.router):
        app.include_router(router, dependencies=[Security(HTTPBearer(auto_error=False))])  # only describes the guard
    for router in (search.router, nodes.router, review.router, runs.router):
        app.include_router(router, include_in_schema=False)
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    for kind in (LitkgError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _failed)
    app.add_middleware(Guard, settings=service.settings)
    return app


def _failed(request: Request, error: Exception) -> Response:
    status, message = described(error)
    if request.url.path.startswith(("/api", "/v1")):
        answer: Response = problem(status, message)
    else:
        answer = render(request, "error", status, message=message)
    answer.headers.update(getattr(error, "headers", None) or {})
    return answer


def serve(library: Library, announce: Callable[[str, str], None]) -> None:
    """Serve until a signal. `announce` gets the address, and a link to it that signs a browser in."""
    options = library.settings.serve
    family, shown = (socket.AF_INET6, f"[{options.host}]") if ":" in options.host else (socket.AF_INET, options.host)
    try:
        listener = socket.create_server((options.host, options.port), family=family)
    except OSError as error:
        raise InputError(f"cannot listen on {shown}:{options.port} ({error.strerror}): give another --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each answer waits 40 ms for its body
    share_heaps()
    gc.freeze()  # the libraries' objects stay, so no collection need go through them
    gc.set_threshold(20_000)
    with listener, closing(Service(library)) as service:
        # The access log would hold the token of a sign-in link.
        config = uvicorn.Config(create_app(service), log_level="warning", access_log=False, ws="none", lifespan="off")
        address = f"http://{'localhost' if options.host in ('0.0.0.0', '::') else shown}:{listener.getsockname()[1]}/"
        announce(address, f"{address}?token={quote(token_of(library.settings), safe='')}")
        uvicorn.Server(config).run([listener])
