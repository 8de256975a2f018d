import json
import shutil

import pytest
from typer.testing import CliRunner

from litkg import api
from litkg.cli.app import app
from litkg.errors import GateError, RunError
from litkg.runs.folder import run_ids
from litkg.runs.history import read_history
from litkg.store import open_store
from tests.runs.library import KNOWN, PAPERS


def history(library):
    with open_store(library.settings) as store:
        return read_history(store)


def test_publish_keeps_to_the_threshold_and_the_cap(library, cli_env):
    bare = [("Bare", "grid", 0.9), ("Bare", "New phrase", 0.5), ("Bare", "储能", 0.4)]
    classes = [("Bare", "TM73", 0.6), ("Bare", "TM614", 0.1), ("Wind", "TM614", 0.9)]
    run = library.run([*bare, ("Wind", "grid", 0.3), ("Solar", "储能", 0.29)], classes)
    done = CliRunner().invoke(app, ["publish", "--min-probability", "0.3", "--max-per-paper", "2", "--json"])
    summary = json.loads(done.stdout)
    assert library.edges("PREDICTED_KEYWORD", "probability", "run", "why") == [
        ("Bare", "New phrase", 0.5, run, "why New phrase"),
        ("Bare", "grid", 0.9, run, "why grid"),
        ("Wind", "grid", 0.3, run, "why grid"),
    ]
    assert library.edges("PREDICTED_CLASS", "probability", "run") == [("Bare", "TM73", 0.6, run)]
    counts = ["keyword_edges", "class_edges", "papers", "new_keywords", "complete_papers", "complete_papers_gained"]
    assert [summary[name] for name in counts] == [3, 1, 2, 1, 3, 1]
    assert [example["title"] for example in summary["examples"]] == [PAPERS["Bare"][0], PAPERS["Wind"][0]]
    assert "taken out: 2" in CliRunner().invoke(app, ["publish", "--none"]).stdout
    assert (library.predicted(), library.edges("PREDICTED_CLASS"), library.keywords()) == ([], [], KNOWN)
    assert f"Rolled back to run {run}" in CliRunner().invoke(app, ["rollback"]).stdout
    assert len(library.predicted()) == 3


def test_only_changed_papers_are_rewritten(library):
    first = library.publish(("Wind", "grid", 0.5), ("Bare", "grid", 0.5), ("Solar", "储能", 0.5))
    carried = {"Wind": first, "Solar": first}
    rows = ("Wind", "grid", 0.5), ("Bare", "储能", 0.6), ("Solar", "储能", 0.5)
    second = library.publish(*rows, scored_by=carried)
    assert library.summary.papers_rewritten == 1
    expected = [("Bare", "储能", 0.6, second), ("Solar", "储能", 0.5, first), ("Wind", "grid", 0.5, first)]
    assert library.predicted() == expected
    assert api.publish(settings=library.settings).papers_rewritten == 0
    assert len(history(library).publications) == 2

    with open_store(library.settings, write=True) as store:
        store.query("MATCH (:Paper)-[e:PREDICTED_KEYWORD]->(:Keyword {name: 'grid'}) DELETE e", write=True)
    assert api.publish(settings=library.settings).papers_rewritten == 1
    assert library.predicted() == expected


def test_rollback_gives_the_earlier_predictions_less_those_decided_since(library):
    rows = [("Bare", name, 0.9 - place / 10) for place, name in enumerate(["grid", "储能", "Old", "b", "c", "sixth"])]
    first = library.publish(*rows, ("Wind", "deep net", 0.5))
    before = library.predicted()
    second = library.publish(("Bare", "grid", 0.3), ("Solar", "Deep Nets", 0.4), ("Solar", "fresh", 0.4))
    assert library.keywords() == KNOWN | {"Deep Nets", "fresh"}
    library.review(("Bare", "grid", "reject"), ("Bare", "储能", "accept"))

    library.settings = library.settings.model_copy(update={"min_probability": 0.95})
    assert api.rollback(settings=library.settings).run == first
    assert library.predicted() == [row for row in before if row[1] not in ("grid", "储能")]
    assert library.keywords() == KNOWN | {"Old", "b", "c", "deep net"}
    assert history(library).barred_models == {second}
    listed = api.runs(settings=library.settings).runs
    assert [(run.id, run.state) for run in listed] == [(second, "withdrawn"), (first, "published")]
    with pytest.raises(RunError, match="no earlier run"):
        api.rollback(settings=library.settings)
    api.publish(second, settings=library.settings)
    assert history(library).barred_models == set()


def test_a_subset_touches_only_its_papers_and_rolls_back_in_layers(library):
    whole = library.publish(("Wind", "grid", 0.5), ("Bare", "grid", 0.5), ("Solar", "储能", 0.5))
    part = library.publish(("Bare", "储能", 0.7), only=["Bare", "Solar"])
    layered = [("Bare", "储能", 0.7, part), ("Wind", "grid", 0.5, whole)]
    assert library.predicted() == layered
    library.publish(("Storage", "forecasting", 0.4))
    api.rollback(settings=library.settings)
    assert library.predicted() == layered
    api.rollback(settings=library.settings)
    assert library.predicted() == [("Bare", "grid", 0.5, whole), ("Solar", "储能", 0.5, whole), layered[1]]


def test_what_the_graph_has_settled_since_a_run_is_left_out(local_library):
    library = local_library
    gone = [("Solar", "储能", 0.5), ("Storage", "wind power", 0.5)]
    retired = [("Bare", "study", 0.5), ("Bare", "PV", 0.5)]
    run = library.run([*gone, *retired, ("Wind", "grid", 0.5), ("Bare", "grid", 0.5)])
    library.ingest("more.csv", [(PAPERS["Wind"][0], "wind power;forecasting;grid", "TM614")])
    api.remove(papers=library.ids["Storage"], settings=library.settings)
    with open_store(library.settings, write=True) as store:
        store.write(lambda tx: tx.set_state("thesaurus", {"study": "", "pv": "solarpower"}))
    api.publish(run, settings=library.settings)
    assert library.predicted() == [("Bare", "grid", 0.5, run)]


def test_the_gate_keeps_the_old_edges_unless_forced(local_library):
    library = local_library
    good = library.publish(("Wind", "grid", 0.5))
    bad = library.run([("Bare", "grid", 0.5)], rank=50.0)
    with pytest.raises(GateError):
        api.publish(settings=library.settings)
    assert library.predicted() == [("Wind", "grid", 0.5, good)]
    api.publish(force=True, settings=library.settings)
    assert library.predicted() == [("Bare", "grid", 0.5, bad)]


def test_pruning_spares_the_published_run_and_the_one_before(local_library):
    library = local_library
    library.settings = library.settings.model_copy(update={"keep_runs": 2})
    made = [library.run([]) for _ in range(3)]
    library.settings = library.settings.model_copy(update={"keep_runs": 9})
    for run in made:
        api.publish(run, settings=library.settings)
    newer = [library.run([]) for _ in range(3)]
    again = api.publish(made[2], settings=library.settings.model_copy(update={"keep_runs": 2, "min_probability": 0.5}))
    assert again.pruned == [made[0], newer[0]]
    assert sorted(path.name for path in (library.settings.home / "runs").iterdir()) == made[1:] + newer[1:]


def test_a_machine_without_the_published_folder_says_so(local_library):
    library = local_library
    first, second = library.publish(("Wind", "grid", 0.5)), library.publish(("Bare", "grid", 0.5))
    for run in (first, second):
        shutil.rmtree(library.settings.home / "runs" / run)
    assert f"lacks the folder of the published run {second}" in api.runs(settings=library.settings).text()
    with pytest.raises(RunError, match=f"lacks the folder of the published run {second}"):
        library.publish()
    with pytest.raises(RunError, match=f"run {first} is not in"):
        api.rollback(settings=library.settings)
    assert library.predicted() == [("Bare", "grid", 0.5, second)]
    assert (history(library).current.run, history(library).unfinished) == (second, [])


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("predictions.parquet", "PAR1", "predictions.parquet is missing or damaged"),
        ("run.json", "", "run.json is missing or damaged"),
        ("run.json", '{"format": 99}', "has format 99"),
    ],
)
def test_an_unreadable_run_changes_nothing(local_library, file, text, message):
    library = local_library
    good = library.publish(("Wind", "grid", 0.5))
    (library.settings.home / "runs" / library.run([]) / file).write_text(text)
    with pytest.raises(RunError, match=message):
        api.publish(settings=library.settings)
    assert library.predicted() == [("Wind", "grid", 0.5, good)]
    assert not history(library).unfinished
    assert [run.id for run in api.runs(settings=library.settings).runs] == run_ids(library.settings)[::-1]
