"""The papers' topmost institutions, authors' names and words, as both kinds of link use them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from litkg.arrays import (
    Flags,
    Floats,
    Ints,
    entry_rows,
    row_lengths,
    scale_rows,
    sparse,
    stacked,
    strongest,
    unit_rows,
    with_entries,
    with_values,
)
from litkg.model.data.corpus import Corpus

_TERMS_PER_PAPER = 24
_DEEPEST = 8  # levels of units; edits in Cypher can make a cycle
_LARGEST_TEAM = 30  # authors or institutions. A larger paper says nothing of who belongs with whom


@dataclass(frozen=True)
class InstitutionGraph:
    """Every matrix has a row for each paper.

    Authors count by name and not by node. Ingest joins namesakes who share an institution, so a node would give away
    a hidden one.
    """

    ids: "pd.Series[str]"
    years: Floats  # NaN where there is none
    institutions: pd.DataFrame  # id, name, region, kind
    published: csr_array
    has_institution: Flags
    # By form of name: "full"; "start", with the first letters of the given name; "initial"; "surname"; "ending".
    names: dict[str, csr_array]
    abbreviated: csr_array  # the part of names["initial"] whose given names are only initials
    terms: csr_array  # of the text and the keywords

    @classmethod
    def of(cls, corpus: Corpus) -> "InstitutionGraph":
        parents, top = corpus.institutions["parent"].to_numpy(), np.arange(len(corpus.institutions))
        for _ in range(_DEEPEST):
            top = np.where(parents[top] >= 0, parents[top], top)
        used, columns = np.unique(top[corpus.at_institution.indices], return_inverse=True)
        authors, wrote = corpus.authors, _of_small_teams(corpus.by_author)
        wrote = with_entries(wrote, (authors["surname"] != "").to_numpy(bool)[wrote.indices])
        surnames, given = authors["surname"], authors["given"]
        forms = {"full": given, "start": given.str[:4], "initial": given.str[:1]}
        keys = {form: surnames + " " + part for form, part in forms.items()}
        keys |= {"surname": surnames, "ending": surnames.str[-3:]}
        numbers = {form: pd.factorize(texts)[0] for form, texts in keys.items()}
        short = with_entries(wrote, (given.str.len() <= 2).to_numpy(bool)[wrote.indices])

        def main_terms(papers: Ints) -> csr_array:
            keywords = unit_rows(csr_array(corpus.has_keyword[papers] @ corpus.keyword_terms))
            return strongest(unit_rows(csr_array(corpus.vectors[papers] + 0.5 * keywords)), _TERMS_PER_PAPER)

        return cls(
            ids=corpus.papers["id"],
            years=corpus.papers["year"].to_numpy(np.float64, na_value=np.nan),
            institutions=corpus.institutions.iloc[used].reset_index(drop=True),
            published=_of_small_teams(_merged(corpus.at_institution, columns, len(used))),
            has_institution=row_lengths(corpus.at_institution) > 0,
            names={form: _merged(wrote, own[wrote.indices], len(authors)) for form, own in numbers.items()},
            abbreviated=_merged(short, numbers["initial"][short.indices], len(authors)),
            terms=stacked(main_terms, np.arange(len(corpus))),
        )

    @property
    def sizes(self) -> Ints:
        """How many papers each institution has."""
        return np.bincount(self.published.indices, minlength=len(self.institutions))

    def without_institutions(self, papers: Flags) -> "InstitutionGraph":
        return replace(self, published=with_entries(self.published, ~papers[entry_rows(self.published)]))

    def weighted(self, weights: Floats) -> csr_array:
        """`published` with a weight for each paper."""
        return scale_rows(self.published, weights)


def _merged(links: csr_array, columns: Ints, width: int) -> csr_array:
    merged = sparse(entry_rows(links), columns, (links.shape[0], width))
    return with_values(merged, merged.data > 0)


def _of_small_teams(links: csr_array) -> csr_array:
    return with_entries(links, (row_lengths(links) <= _LARGEST_TEAM)[entry_rows(links)])
