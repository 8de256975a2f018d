"""The job that is left alone."""

from prefect import flow

from litkg.commands.inbox import nothing_ingested
from litkg.flows.enrichment import Enrichment
from litkg.flows.outcome import EnrichSummary
from litkg.library import Library
from litkg.runs.attempts import last_attempt
from litkg.runs.folder import Run, open_run
from litkg.runs.planning import NightPlan, plan_night
from litkg.runs.quiet import REASON, is_quiet, note_settled
from litkg.settings import Settings


@flow(name="litkg-nightly", persist_result=False)
def nightly(settings: Settings | None = None) -> EnrichSummary:
    """Ingest what is new in the inbox, and do as much as the changes call for: nothing, scoring or training."""
    library = Library(settings)
    settings = library.settings
    last = last_attempt(settings, None)
    left_over = last.run if last and last.went_wrong else None
    with library, Enrichment("nightly", library, left_over) as job:
        store = job.take_over()
        if not (last and last.went_wrong) and job.stages.run("look for changes", lambda: is_quiet(store, settings)):
            job.summary.ingest, job.summary.plan = nothing_ingested(store, settings), REASON
            return job.summary
        job.summary.ingest = job.stages.run(
            "ingest", lambda: library.ingest() if settings.existing else library.ingest_inbox()
        )
        store.note_seen()
        plan = job.stages.run("plan", lambda: plan_night(store, settings, left_over))
        job.summary.plan = str(plan)
        if plan.action != "rescore":  # training may take long, and the gate may then refuse its run
            job.restore_published(store)
        if run := _carry_out(plan, job):
            job.deliver(store, run)
        else:
            job.index_for_search(store)
        if not job.summary.not_predicted:
            note_settled(store, settings)
    return job.summary


def _carry_out(plan: NightPlan, job: Enrichment) -> Run | None:
    match plan:
        case NightPlan(action="resume", run=str(run_id)):
            return open_run(job.settings, run_id)
        case NightPlan(action="rescore"):
            return job.rescore(plan.run)
        case NightPlan(action="retrain"):
            return job.train()
    return None
