"""The part of Annif's REST API that suggests subjects, under /v1. The library is its one project."""

import re
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import APIRouter, Form, HTTPException, Query
from pydantic import BaseModel, Field

from litkg.commands.suggest import Manuscript
from litkg.errors import InputError
from litkg.ingest.limits import TEXT_CHARACTERS
from litkg.text.spelling import keyword_key
from litkg.web.api import Served
from litkg.web.problems import Problem
from litkg.web.service import Service

PROJECT, MOST_DOCUMENTS = "litkg", 32
_MOST_RESULTS = 200  # more than a paper has candidates
_FIRST_SENTENCE = re.compile(r"(.{1,300}?)(?:\n|[。！？]|[.!?]\s)(.*)", re.DOTALL)

router = APIRouter(prefix="/v1", tags=["Annif"], responses={"default": {"model": Problem}})


class Options(BaseModel):
    limit: int = Field(10, ge=0, le=2**31 - 1)
    threshold: float = Field(0, ge=0, le=1)
    language: str | None = None


class OneText(Options):
    text: str
    metadata_title: str = ""


class Document(BaseModel):
    text: str
    document_id: str | None = None
    metadata: dict[str, str] = {}


class Documents(BaseModel):
    documents: list[Document] = Field(max_length=MOST_DOCUMENTS)


class Subject(BaseModel):
    uri: str
    label: str
    notation: None = None
    score: float


class Results(BaseModel):
    results: list[Subject]


class DocumentResults(Results):
    document_id: str | None


@router.get("/")
def info() -> dict[str, str]:
    return {"title": "litkg, with Annif's REST API", "version": version("litkg")}


@router.get("/vocabs")
def vocabs(service: Served) -> dict[str, list[dict[str, Any]]]:
    return {"vocabs": [project(service, PROJECT)["vocab"]]}


@router.get("/projects")
def projects(service: Served) -> dict[str, list[dict[str, Any]]]:
    return {"projects": [project(service, PROJECT)]}


@router.get("/projects/{project_id}")
def project(service: Served, project_id: str) -> dict[str, Any]:
    _check_project(project_id)
    model, language = service.edition.model, _language(service)
    size = len(service.edition.graph.nodes["Keyword"])
    return {
        "project_id": PROJECT,
        "name": "litkg keywords",
        "language": language,
        "backend": {"backend_id": "litkg"},
        "vocab": {"vocab_id": PROJECT, "languages": [language], "size": size, "loaded": True},
        "vocab_language": language,
        "is_trained": model is not None,
        "modification_time": model and model.run.manifest.created,
        "metadata_fields": ["title"],
    }


@router.post("/projects/{project_id}/suggest")
async def suggest(service: Served, project_id: str, asked: Annotated[OneText, Form()]) -> Results:
    (results,) = await _suggest(service, project_id, [_manuscript(asked.text, asked.metadata_title)], asked)
    return Results(results=results)


@router.post("/projects/{project_id}/suggest-batch")
async def suggest_batch(
    service: Served, project_id: str, asked: Documents, options: Annotated[Options, Query()]
) -> list[DocumentResults]:
    papers = [_manuscript(document.text, document.metadata.get("title", "")) for document in asked.documents]
    found = zip(asked.documents, await _suggest(service, project_id, papers, options), strict=True)
    return [DocumentResults(results=results, document_id=document.document_id) for document, results in found]


@router.post("/projects/{project_id}/learn", include_in_schema=False)
def learn(project_id: str) -> None:
    _check_project(project_id)
    raise HTTPException(403, "litkg learns from its graph: add the papers to that, or review its predictions")


def _check_project(project_id: str) -> None:
    if project_id != PROJECT:
        raise HTTPException(404, f"Project {project_id!r} not found. The one project is {PROJECT!r}")


def _language(service: Served) -> str:
    return model.run.manifest.language if (model := service.edition.model) else "en"


def _manuscript(text: str, title: str) -> Manuscript | None:
    """Without a title of its own, a text's first line or sentence is one. None stands for a text with no word."""
    if len(text) > (limit := TEXT_CHARACTERS["abstract"]):
        raise HTTPException(413, f"a text is longer than the limit of {limit:,} characters")
    text = re.sub(r"^[\W_]+", "", text)
    if not keyword_key(title):
        first = _FIRST_SENTENCE.match(text)
        title, text = first.groups() if first else (text[:300], text[300:])
    return Manuscript(title, text) if keyword_key(title) else None


async def _suggest(
    service: Service, project_id: str, papers: list[Manuscript | None], options: Options
) -> list[list[Subject]]:
    _check_project(project_id)
    if options.language not in (None, _language(service)):
        raise InputError(f"language {options.language!r} is not supported by the vocabulary")
    top, given = min(options.limit, _MOST_RESULTS), [paper for paper in papers if paper]
    lists = iter((await service.suggester.suggest(given, top, options.threshold, reasons=False))[1])
    return [
        [Subject(uri=f"urn:litkg:{s.keyword_id}", label=s.keyword, score=s.probability) for s in next(lists)]
        if paper
        else []
        for paper in papers
    ]
