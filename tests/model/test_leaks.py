"""A hidden edge reaches neither features, message passing, vocabulary nor calibration."""

import numpy as np

from litkg.arrays import entries, entry_rows
from litkg.model.data.split import Holdout
from litkg.model.keywords.gnn.batches import Batches
from litkg.model.keywords.gnn.network import GraphModel
from litkg.model.keywords.measuring import measure
from litkg.model.keywords.trainer import fitted_trainer
from tests.model.papers import SMALL, corpus_from, example_rows, id_of, paper_id


def test_with_keywords_dealt_at_random_the_figures_fall_to_popularity():
    random = np.random.default_rng(0)
    shares = 1 / np.arange(1, 151)
    words = [f"w{number}x" for number in range(150)]

    def some(count):
        return list(random.choice(words, count, replace=False, p=shares / shares.sum()))

    rows = [
        {"title": f"n{n} " + " ".join(some(5)), "abstract": ", ".join(some(12)), "keywords": some(4)}
        for n in range(3000)
    ]
    trainer = fitted_trainer(corpus_from(rows), SMALL)
    quality = {(row.system, row.case): row.mrr for row in measure(trainer, trainer.fit_ranker(True)).figures.quality}
    for case in ("warm", "new"):
        assert abs(quality["litkg", case] - quality["popularity", case]) < 0.04
        assert quality["graph model", case] < quality["popularity", case] + 0.02


def test_other_test_answers_leave_every_probability_as_it_was():
    def chances(rows):
        trainer = fitted_trainer(corpus_from(rows), SMALL)
        return trainer.holdout.answers_of("test"), trainer.fit_ranker(True).chances(trainer.examples("test"))

    rows = example_rows()
    answers, before = chances(rows)
    new = set(answers["paper_id"][answers["case"] == "new"])
    _, after = chances(
        [row | {"keywords": [row["title"][2:6], "配电网"]} if paper_id(row) in new else row for row in rows]
    )
    assert len(new) > 5
    assert np.array_equal(before, after)


def test_hidden_edges_and_their_lone_keywords_are_not_visible():
    rows = [
        row | {"keywords": [*row["keywords"], f"only{n}"], "accepted": ["reviewed"]}
        for n, row in enumerate(example_rows())
    ]
    holdout = Holdout.of(corpus_from(rows))
    answers, visible = holdout.answers, holdout.visible
    assert not entries(visible.has_keyword, answers["paper"].to_numpy(), answers["keyword"].to_numpy()).any()
    lone = answers[answers["keyword_id"].isin({id_of(f"only{n}") for n in range(len(rows))})]
    assert len(lone) > 50
    assert not visible.keywords["id"].isin(lone["keyword_id"]).any()
    assert id_of("reviewed") not in set(answers["keyword_id"])
    assert answers[answers["case"] == "warm"]["paper"].is_unique
    assert (answers.groupby("paper")["role"].nunique() == 1).all()


def test_the_split_stays_as_the_graph_grows():
    def hidden(rows):
        return set(Holdout.of(corpus_from(rows)).answers[["paper_id", "keyword_id", "role"]].itertuples(index=False))

    rows = example_rows()
    assert hidden(rows[300:100:-1]) < hidden(rows)


def test_a_target_edge_carries_no_message_in_either_direction():
    trainer = fitted_trainer(corpus_from(example_rows()), SMALL)
    rows = np.flatnonzero(np.diff(trainer.inputs.links["keyword"].indptr))[:40]
    model = GraphModel(1, 8, "distmult", SMALL.encoder)
    batch = Batches(trainer.papers.index, trainer.inputs, model, SMALL.graph, seed=0).batch(rows)
    papers, keywords = entry_rows(batch.targets), batch.targets.indices  # a batch's own nodes come first in each block
    assert len(papers) > 20 and batch.visible.nnz > 10 and len(batch.blocks) == 2
    for block in batch.blocks:
        assert entries(block["paper"]["keyword"], entry_rows(batch.visible), batch.visible.indices).all()
        assert not entries(block["paper"]["keyword"], papers, keywords).any()
        assert not entries(block["keyword"]["paper"], keywords, papers).any()
    links = trainer.inputs.links["keyword"].toarray()
    links[np.ix_(rows, batch.keywords)] = batch.visible.toarray()
    assert batch.degrees.tolist() == links.sum(axis=0)[batch.keywords].tolist()
