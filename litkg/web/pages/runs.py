"""Adding export files, the runs with their reports, and rollback."""

import re
import secrets
import shutil
import time
from datetime import datetime
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response, UploadFile
from fastapi.responses import FileResponse, RedirectResponse

from litkg.errors import InputError, StoreBusy
from litkg.ingest.reading import EXPORT_SUFFIXES
from litkg.runs.folder import run_ids, runs_folder
from litkg.settings import Settings
from litkg.web.api import Served
from litkg.web.guard import UPLOAD_BYTES, UPLOAD_PATH
from litkg.web.pages.rendering import render

router = APIRouter()

MOST_FILES = 200
_KEPT_SECONDS = 86_400  # an upload that nobody has confirmed
# A report has its scripts inline. In a sandbox they cannot reach the server.
_REPORT_POLICY = "sandbox allow-scripts allow-downloads; frame-ancestors 'none'"


@router.get("/add")
def add(request: Request, service: Served) -> Response:
    limits = {"files": MOST_FILES, "megabytes": UPLOAD_BYTES >> 20}
    return render(request, "add", attached=bool(service.settings.existing), limits=limits, preview=None)


@router.post(UPLOAD_PATH)
def upload(service: Served, files: list[UploadFile]) -> Response:
    """The files wait in a hidden folder of the inbox, which nights pass over."""
    if service.settings.existing:
        raise InputError("litkg is attached to your own graph, so add papers to that in Neo4j")
    if len(files) > MOST_FILES:
        raise InputError(f"these are more than {MOST_FILES} files")
    folder = _waiting(service.settings) / secrets.token_hex(8)
    folder.mkdir(parents=True)
    for old in (old for old in folder.parent.iterdir() if time.time() - old.stat().st_mtime > _KEPT_SECONDS):
        shutil.rmtree(old, ignore_errors=True)
    for file in files:
        with _free_path(folder, file.filename or "").open("xb") as copy:
            shutil.copyfileobj(file.file, copy)
    return RedirectResponse(f"/add/{folder.name}", 303)


@router.get("/add/{upload}")
def preview(request: Request, service: Served, upload: str) -> Response:
    folder = _upload(service.settings, upload)
    try:
        read = service.library.ingest([folder], dry_run=True)
    except InputError as error:
        shutil.rmtree(folder)
        raise InputError(str(error).replace(f"{folder}/", "")) from None
    notes = [note.replace(f"{folder}/", "") for note in read.notes]
    return render(request, "add", attached=False, preview=read, notes=notes, upload=upload)


@router.post("/add/{upload}")
def confirm(service: Served, upload: str, discard: Annotated[bool, Form()] = False) -> Response:
    folder = _upload(service.settings, upload)
    if discard:
        shutil.rmtree(folder)
        return RedirectResponse("/add", 303)
    folder.rename(service.settings.inbox / f"upload-{datetime.now():%Y%m%d-%H%M%S}-{upload[:4]}")
    return run_now(service)


@router.post("/runs")
def run_now(service: Served) -> Response:
    if not service.settings.existing:
        service.settings.inbox.mkdir(parents=True, exist_ok=True)
    service.job.start()
    return RedirectResponse("/runs", 303)


@router.get("/runs")
def runs(request: Request, service: Served) -> Response:
    job, summary = service.job, service.library.runs()
    reported = {run.id for run in summary.runs if (runs_folder(service.settings) / run.id / "report.html").is_file()}
    return render(request, "runs", state=job.state, lines=list(job.lines), summary=summary, reported=reported)


@router.get("/runs/progress")
def progress(service: Served) -> dict[str, str]:
    return {"state": service.job.state, "text": "\n".join(list(service.job.lines))}


@router.get("/runs/{run}/report")
def report(service: Served, run: str) -> Response:
    path = runs_folder(service.settings) / run / "report.html"
    if run not in run_ids(service.settings) or not path.is_file():
        raise HTTPException(404, f"there is no report of a run {run!r}")
    return FileResponse(path, headers={"content-security-policy": _REPORT_POLICY})


@router.post("/runs/rollback")
def rollback(service: Served, published: Annotated[str, Form()] = "") -> Response:
    """`published` is the run that the page showed, so that a second click does not go back twice."""
    with service.library.store(write=True):
        if (service.library.runs().published or "") != published:
            raise StoreBusy("another run is published now than the page showed, so nothing was rolled back")
        service.library.rollback()
    service.refresh()
    return RedirectResponse("/runs", 303)


def _waiting(settings: Settings) -> Path:
    return settings.inbox / ".uploads"


def _upload(settings: Settings, upload: str) -> Path:
    if not re.fullmatch("[0-9a-f]{16}", upload) or not (_waiting(settings) / upload).is_dir():
        raise HTTPException(404, "these files were added or discarded already")
    return _waiting(settings) / upload


def _free_path(folder: Path, given: str) -> Path:
    """A name of letters, digits and a few marks, which a night takes for that of an export."""
    name = re.sub(r"[^\w.() -]", "_", re.split(r"[/\\]", given)[-1])[-60:].lstrip("._ ") or "upload"
    name += ".txt" * (Path(name).suffix.lower() not in EXPORT_SUFFIXES)
    return next(path for n in range(MOST_FILES) if not (path := folder / (f"{n + 1}-" * bool(n) + name)).exists())
