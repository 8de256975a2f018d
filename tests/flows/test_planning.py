from datetime import UTC, datetime

import pytest

from litkg.runs.folder import Manifest
from litkg.runs.history import History, Publication
from litkg.runs.planning import Situation, decide
from litkg.settings import Settings

FIRST, SECOND, THIRD = (f"r202603{day:02}-020000-00000" for day in (1, 2, 3))
SOON = datetime(2026, 3, 10, tzinfo=UTC)


def run(run_id, facts, model_run=None, **options):
    return Manifest(
        id=run_id,
        created=SOON,
        settings=Settings(model=options).model_dump(mode="json"),
        versions={},
        fingerprint=facts,
        subset=None,
        language="zh",
        model_run=model_run or run_id,
        trained_papers=1000,
    )


def after_publishing(*runs, history=None):
    history = history or History()
    for made in runs:
        fields = (
            {"run": made.id, "model_run": made.model_run, "fingerprint": made.fingerprint} if made else {"run": None}
        )
        history = history.after_publishing(Publication(**fields)).finished()
    return history


def action(published, facts, papers=1000, history=None, left_over=None, now=SOON, **options):
    history = history or after_publishing(*filter(None, [published]))
    return decide(Situation(facts, papers, history, published, left_over), Settings(model=options), now).action


@pytest.mark.parametrize(
    ("night", "expected"),
    [
        ({"facts": "a"}, "nothing"),
        ({"facts": "a", "now": datetime(2030, 1, 1, tzinfo=UTC)}, "nothing"),
        ({"facts": "a", "device": "cpu"}, "nothing"),
        ({"facts": "a", "decoder": "distmult"}, "retrain"),
        ({"facts": "b", "papers": 1099}, "rescore"),
        ({"facts": "b", "papers": 1100}, "retrain"),
        ({"facts": "b", "papers": 900}, "retrain"),
        ({"facts": "b", "now": datetime(2026, 3, 31, 1, tzinfo=UTC)}, "rescore"),
        ({"facts": "b", "now": datetime(2026, 3, 31, 3, tzinfo=UTC)}, "retrain"),
    ],
)
def test_the_rule(night, expected):
    assert action(run(FIRST, "a"), **night) == expected


def test_a_decision_on_two_keywords_calls_for_scoring_although_the_facts_are_the_same():
    first = run(FIRST, "a")
    situation = Situation("a", 1000, after_publishing(first), first, None, link_settings="one more decision")
    assert decide(situation, Settings(), SOON).action == "rescore"


def test_the_first_night_trains():
    assert action(None, "a") == "retrain"


def test_a_dead_attempts_run_is_used_only_while_it_fits():
    first, left = run(FIRST, "a"), run(SECOND, "b")
    assert action(first, "b", left_over=left) == "resume"
    assert action(first, "c", left_over=left) == "rescore"
    assert action(first, "b", left_over=run(SECOND, "b", seed=9)) == "rescore"
    assert action(first, "b", left_over=left, history=after_publishing(first, left).after_rollback()) == "rescore"


def test_after_a_rollback_nights_do_not_train_until_someone_publishes_a_newer_model():
    first, third = run(FIRST, "a"), run(THIRD, "c")
    history = after_publishing(first, run(SECOND, "b", seed=9)).after_rollback().finished()
    assert action(first, "b", papers=5000, history=history, seed=9) == "rescore"
    assert action(first, "a", history=history, seed=9) == "nothing"
    assert action(third, "d", papers=5000, history=after_publishing(third, history=history)) == "retrain"


def test_a_scoring_that_was_rolled_back_is_not_repeated():
    first = run(FIRST, "a")
    history = after_publishing(first, run(SECOND, "b", model_run=FIRST)).after_rollback()
    assert action(first, "b", history=history) == "nothing"
    assert action(first, "c", history=history) == "rescore"


def test_predictions_that_were_taken_down_stay_down():
    assert action(None, "b", history=after_publishing(run(FIRST, "a"), None)) == "nothing"
