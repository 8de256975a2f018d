"""Training JMOI on the typed subset, then calibrating and measuring it on the papers held out."""

import numpy as np
import torch

from litkg.arrays import Flags, Floats, entries, joined
from litkg.model.classes.calibration import Calibration, Guesses, calibration_error
from litkg.model.classes.features import Bags, BagVectors
from litkg.model.classes.model import SURE, ClassModel
from litkg.model.classes.neighbours import Voters
from litkg.model.classes.quality import first_ranks, majority_quality, quality
from litkg.model.classes.scorer import ClassScorer, Scores
from litkg.model.classes.subset import TypedSubset, memberships, split_typed
from litkg.model.data.corpus import Corpus
from litkg.model.nn.jmoi.graph import Kind
from litkg.model.nn.jmoi.network import ConceptSpace, Jmoi
from litkg.model.nn.jmoi.training import Term, TrainingPlan, train
from litkg.model.options import ClassOptions, ModelOptions

_CONCEPT_LENGTH = 7.0  # concepts start far apart, or attention is slow to tell them apart
_TERMS = {
    Kind.INSTANCE_OF: Term(margin=6.0, batch=256, other_heads=0, other_tails=2048),
    Kind.SUBCLASS_OF: Term(margin=1.0, batch=32, other_heads=16, other_tails=16, weight=0.1),
    Kind.INSTANCE_RELATION: Term(margin=2.0, batch=16, other_heads=8, other_tails=8, weight=0.1),
}
_FEWEST_STEPS = 100
_FOLDS = 5


def train_class_model(corpus: Corpus, options: ModelOptions) -> ClassModel:
    """Raises TooLittleData, with the reason, when too few papers have a class."""
    trained, held = split_typed(corpus)
    bags = Bags.of(corpus)
    subset = TypedSubset.of(bags, trained)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(options.seed)
        vectors, space = _train_jmoi(subset, options.classes)
    scorer = ClassScorer(subset.features, vectors, space, Voters.of(bags, trained, subset.labels), subset.classes)
    jmoi, votes, similar = zip(
        *((each.jmoi, each.votes, each.similar) for each in scorer.scores(bags, held)), strict=True
    )
    scores = Scores(held, np.concatenate(jmoi), np.concatenate(votes), joined(similar))
    guesses, stated = scorer.guesses(scores), subset.class_rows[scorer.stated]
    right = entries(memberships(corpus, held), guesses.papers, subset.class_rows[guesses.classes]) > 0
    error = _unseen_calibration_error(guesses, right)
    figures = [
        quality("JMOI with neighbours", first_ranks(corpus, held, stated, scores.mixed), error),
        quality("JMOI alone", first_ranks(corpus, held, stated, scores.jmoi)),
        majority_quality(corpus, trained, held, stated),
    ]
    return ClassModel(scorer, Calibration.fit(guesses, right), figures)


def _train_jmoi(subset: TypedSubset, options: ClassOptions) -> tuple[Floats, dict[str, Floats]]:
    graph = subset.graph
    steps = options.epochs * len(graph.triples[Kind.INSTANCE_OF]) // _TERMS[Kind.INSTANCE_OF].batch
    plan = TrainingPlan(
        _TERMS,
        steps=min(max(steps, _FEWEST_STEPS), options.most_steps),
        learning_rate=options.concept_rate,
        instance_learning_rate=options.instance_rate,
        attention_learning_rate=options.attention_rate,
    )
    vectors, space = (
        BagVectors(subset.bags, options.width),
        ConceptSpace(graph.concepts, options.width, length=_CONCEPT_LENGTH),
    )
    train(Jmoi(vectors, space, relations=(2, 0)), graph, plan)
    return vectors.features.weight.detach().numpy(), {name: each.numpy() for name, each in space.state_dict().items()}


def _unseen_calibration_error(guesses: Guesses, right: Flags) -> float:
    """Of what would be said of each paper, under a regression that was fitted on other papers."""
    claimed: Floats = np.empty(len(right))
    for fold in range(_FOLDS):
        unseen = guesses.papers % _FOLDS == fold
        claimed[unseen] = Calibration.fit(guesses.take(~unseen), right[~unseen])(guesses.take(unseen))
    said = guesses.answers(claimed, SURE)
    return calibration_error(claimed[said], right[said])
