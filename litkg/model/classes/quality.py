"""How well a system ranks the classes of held-out papers, and the baselines."""

import numpy as np

from litkg.arrays import Floats, Ints, blocks
from litkg.model.classes.features import Bags
from litkg.model.classes.neighbours import Voters
from litkg.model.classes.subset import memberships, split_typed
from litkg.model.data.corpus import Corpus
from litkg.model.metrics.figures import ClassQuality
from litkg.model.metrics.ranks import hits, mrr

_PAPERS_AT_ONCE = 512


def first_ranks(corpus: Corpus, papers: Ints, classes: Ints, scores: Floats) -> Floats:
    """The rank of each paper's best-placed own class, given a column of scores for each of `classes`.

    Its other classes and their ancestors do not count against it. A tie counts half, and a paper none of whose classes
    is scored has an infinite rank.
    """
    own, true = (each[:, classes].toarray() > 0 for each in (corpus.in_class[papers], memberships(corpus, papers)))
    best = np.where(own, scores, -np.inf).max(axis=1, keepdims=True)
    ranks = 1 + (((scores > best) & ~true).sum(axis=1) + ((scores >= best) & ~true).sum(axis=1)) / 2
    return np.where(own.any(axis=1), ranks, np.inf)


def quality(system: str, ranks: Floats, calibration_error: float | None = None) -> ClassQuality:
    return ClassQuality(
        system=system, papers=len(ranks), hits1=hits(ranks, 1), mrr=mrr(ranks), calibration_error=calibration_error
    )


def majority_quality(corpus: Corpus, trained: Ints, held: Ints, classes: Ints) -> ClassQuality:
    sizes = corpus.in_class[trained].sum(axis=0)[classes]
    return quality("majority class", first_ranks(corpus, held, classes, sizes[None, :]))


def neighbour_vote_quality(corpus: Corpus) -> ClassQuality:
    """The 30 most similar typed papers vote with their squared cosine, on JMOI's held-out papers and its inputs."""
    trained, held = split_typed(corpus)
    bags, labels = Bags.of(corpus), corpus.in_class[trained]
    classes = np.unique(labels.indices)
    voters = Voters.of(bags, trained, labels[:, classes], exact=True)
    tie_break, ranks = 1e-6 * voters.labels.mean(axis=0), []
    for papers in blocks(held, _PAPERS_AT_ONCE):
        votes = voters.votes(voters.nearest(bags.onto(voters.features, bags.of_papers(papers))))
        ranks.append(first_ranks(corpus, papers, classes, votes + tie_break))
    return quality("nearest neighbours", np.concatenate(ranks))
