"""The HTTP API under /api: search, suggestions, named queries, decisions and status."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from litkg.commands.model_summaries import Suggestion
from litkg.commands.search import search_index
from litkg.commands.status import StatusSummary
from litkg.commands.suggest import Manuscript
from litkg.errors import InputError
from litkg.model.kinds import kind_named
from litkg.queries.catalogue import NAMES, named_query
from litkg.queries.parameters import checked
from litkg.runs.journal import ReviewEntry, Verdict
from litkg.web.edition import Edition
from litkg.web.loaded import PaperSet
from litkg.web.problems import Problem
from litkg.web.service import Service

MOST_ROWS, MOST_PAPERS, MOST_DECISIONS = 10_000, 256, 1_000

router = APIRouter(prefix="/api", responses={"default": {"model": Problem}})


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]
Name = Annotated[str, StringConstraints(max_length=2_000)]


class Filters(BaseModel):
    """An institution or a class is given by its id, name or code, and includes all under it."""

    model_config = ConfigDict(populate_by_name=True)

    q: Name = ""
    years: Name = ""
    institution: Name = ""
    class_: Name = Field("", alias="class")

    def papers(self, edition: Edition) -> PaperSet | None:
        """Those that the institution and the class allow, or None if neither is given."""
        graph, sets = edition.graph, []
        if self.institution.strip():
            sets.append(graph.papers_from(edition.find("Institution", self.institution)))
        if self.class_.strip():
            sets.append(graph.papers_in(edition.find("Concept", self.class_)))
        return sets[0].within(sets[-1]) if sets else None

    def hits(self, edition: Edition, language: str, limit: int, skip: int = 0) -> list[dict[str, Any]]:
        papers = self.papers(edition)
        rows = None if papers is None else edition.in_search_index(papers)
        return search_index(
            edition.search_index, edition.thesaurus, self.q, language, limit, self.years.strip(), rows, skip
        )


class SearchQuery(Filters):
    limit: int = Field(20, ge=1, le=MOST_ROWS)


@router.get("/search")
def search(service: Served, query: Annotated[SearchQuery, Query()]) -> list[dict[str, Any]]:
    """The papers on a topic, best first, as `litkg search --json` gives them."""
    return query.hits(service.edition, service.settings.language, query.limit)


class Paper(BaseModel):
    title: str
    abstract: str = ""
    keywords: list[Name] = Field([], max_length=500, description="Those that it has already")


class SuggestRequest(BaseModel):
    papers: list[Paper] = Field(max_length=MOST_PAPERS)
    top: int = Field(10, ge=1, le=200)
    min_probability: float = Field(0.01, ge=0, le=1)


class Suggested(BaseModel):
    run: str
    suggestions: list[list[Suggestion]]


@router.post("/suggest")
async def suggest(service: Served, asked: SuggestRequest) -> Suggested:
    """Keywords for papers that are not in the graph, by the published model."""
    papers = [Manuscript(paper.title, paper.abstract, paper.keywords) for paper in asked.papers]
    run, found = await service.suggester.suggest(papers, asked.top, asked.min_probability)
    return Suggested(run=run, suggestions=found)


@router.get("/queries")
def queries() -> list[dict[str, Any]]:
    """The named queries, with the parameter that each needs and the defaults of its others."""
    return [named_query(name, "neo4j").listing() for name in NAMES]


@router.get("/queries/{name}")
def query(service: Served, name: str, request: Request) -> list[dict[str, Any]]:
    """The rows of a named query. Its parameters go in the query string. There is no way to send Cypher."""
    if name not in NAMES:
        raise InputError(f"no query is called {name!r}; there are {', '.join(NAMES)}")
    given = dict(request.query_params)
    if checked("limit", given.get("limit", 1)) > MOST_ROWS:
        raise InputError(f"the limit is at most {MOST_ROWS:,}")
    return service.library.query(name, given).rows


class Decision(BaseModel):
    kind: Name = Field(examples=["keywords"], description="As for `litkg predict --kind`")
    start: Name = Field(description="The id of the paper, or else of the link's first end")
    end: Name
    decision: Literal["accept", "reject", "undo"]
    was: Verdict | None = Field(None, description="The decision that this one is meant to replace")


class Decisions(BaseModel):
    reviewer: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
    decisions: list[Decision] = Field(max_length=MOST_DECISIONS)


class Outcome(BaseModel):
    stored: bool = Field(description="False if another decision stands, which `entry` then has")
    entry: ReviewEntry


@router.post("/decisions", responses={409: {"model": list[Outcome]}})
def decide(service: Served, given: Decisions, response: Response) -> list[Outcome]:
    """Store decisions on published links. The status is 409 if someone else's stands against any of them."""
    proposed = []
    for each in given.decisions:
        if not (names := service.queue.names(kind_named(each.kind), each.start, each.end)):
            raise InputError(f"no published link of the kind {each.kind} leads from {each.start!r} to {each.end!r}")
        verdict = None if each.decision == "undo" else each.decision
        ends = {"start": each.start, "end": each.end, "start_name": names[0], "end_name": names[1]}
        entry = ReviewEntry.model_validate(ends | {"kind": each.kind, "decision": verdict, "reviewer": given.reviewer})
        proposed.append((entry, each.was))
    standing = zip(service.decide(proposed), proposed, strict=True)
    outcomes = [Outcome(stored=entry.standing == wanted.decision, entry=entry) for entry, (wanted, _) in standing]
    response.status_code = 200 if all(outcome.stored for outcome in outcomes) else 409
    return outcomes


@router.get("/decisions")
def decisions(
    service: Served, limit: Annotated[int, Query(ge=1, le=MOST_ROWS)] = 100, skip: Annotated[int, Query(ge=0)] = 0
) -> list[ReviewEntry]:
    """The last decision on each reviewed link, newest first."""
    return service.queue.history()[skip : skip + limit]


@router.get("/status")
def status(service: Served) -> StatusSummary:
    """What `litkg status --json` gives."""
    return service.library.status()
