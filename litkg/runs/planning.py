"""What a night has to do: nothing, publish what a dead run made, score with the current model, or retrain."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from litkg.runs.decided import link_settings, pair_verdicts
from litkg.runs.folder import Manifest, open_run, run_ids
from litkg.runs.history import History, layers, published_run, read_history
from litkg.settings import Settings
from litkg.store import Store
from litkg.store.facts import fingerprint, read_facts

Action = Literal["nothing", "resume", "rescore", "retrain"]
_DOING = {
    "nothing": "Nothing to do",
    "resume": "Resuming",
    "rescore": "Scoring with the published model",
    "retrain": "Training",
}
_LIFTING = "nights train again after the next `litkg enrich`"


@dataclass(frozen=True)
class NightPlan:
    action: Action
    reason: str
    run: str | None = None  # the run to resume, or the one whose model scores

    def __str__(self) -> str:
        return f"{_DOING[self.action]}: {self.reason}"


@dataclass(frozen=True)
class Situation:
    fingerprint: str
    papers: int
    history: History
    published: Manifest | None  # the last published run on the whole graph
    left_over: Manifest | None  # made by the last attempt, which then died or failed
    link_settings: str = ""  # as a run made now would have them


def plan_night(store: Store, settings: Settings, left_over: str | None) -> NightPlan:
    published_run(store, settings)  # says so if this machine lacks its folder
    history = read_history(store)
    whole = layers(history.publications)[0].run
    facts = read_facts(store, settings.model.learn_index_terms)
    situation = Situation(
        fingerprint=fingerprint(facts),
        papers=len(facts.papers),
        history=history,
        published=open_run(settings, whole).manifest if whole else None,
        left_over=open_run(settings, left_over).manifest if left_over and left_over in run_ids(settings)[-1:] else None,
        link_settings=link_settings(settings, pair_verdicts(store)),
    )
    return decide(situation, settings, datetime.now(UTC))


def decide(situation: Situation, settings: Settings, now: datetime) -> NightPlan:
    history, published, left_over = situation.history, situation.published, situation.left_over
    if left_over and _still_fits(left_over, situation, settings):
        return NightPlan("resume", f"run {left_over.id} was made from these facts but not finished", left_over.id)
    # Training is repeatable, so on much the same facts it would bring a withdrawn model back. Ids sort by time.
    held = any(model > (published.model_run if published else "") for model in history.barred_models)
    if published is None:
        return (
            NightPlan("nothing", f"predictions were taken down; {_LIFTING}")
            if held
            else NightPlan("retrain", "nothing is published")
        )
    if not held and not _same_options(published, settings):
        return NightPlan("retrain", "the model's settings have changed")
    if situation.fingerprint == published.fingerprint and (held or situation.link_settings == published.link_settings):
        return NightPlan("nothing", f"the facts are those that run {published.id} saw")
    if (published.model_run, situation.fingerprint) in {(run.model_run, run.fingerprint) for run in history.withdrawn}:
        return NightPlan("nothing", "scoring these facts would repeat a run that was rolled back")
    if held:
        return NightPlan("rescore", f"a newer model was rolled back; {_LIFTING}", published.id)
    if situation.fingerprint == published.fingerprint:
        return NightPlan("rescore", "decisions or settings on the links between keywords have changed", published.id)
    if reason := _outgrown(published, situation.papers, settings, now):
        return NightPlan("retrain", reason)
    return NightPlan("rescore", "the facts have changed a little", published.id)


def _still_fits(run: Manifest, situation: Situation, settings: Settings) -> bool:
    withdrawn = run.id in {taken.run for taken in situation.history.withdrawn}
    return run.fingerprint == situation.fingerprint and _same_options(run, settings) and not withdrawn


def _same_options(run: Manifest, settings: Settings) -> bool:
    """An option that the run's release did not have yet is no change."""

    def same(then: Any, now: Any) -> bool:
        if not isinstance(now, dict):
            return bool(then == now)
        return all(same(then[name], value) for name, value in now.items() if name in then)

    return same(run.settings["model"], settings.model.model_dump(mode="json", exclude={"device"}))


def _outgrown(run: Manifest, papers: int, settings: Settings, now: datetime) -> str | None:
    if abs(papers - run.trained_papers) >= settings.nightly.retrain_share * run.trained_papers:
        return f"the model was trained on {run.trained_papers:,} papers, and there are now {papers:,}"
    age = now - started_at(run.model_run)
    return f"the model is {age.days} days old" if age >= timedelta(days=settings.nightly.retrain_days) else None


def started_at(run_id: str) -> datetime:
    """From the id, because the folder of the run that trained a model may have been pruned."""
    return datetime.strptime(run_id[:16], "r%Y%m%d-%H%M%S").replace(tzinfo=UTC)
