"""Papers' institutions and institutions' partners, as two kinds of link."""

from abc import abstractmethod
from dataclasses import replace
from typing import TYPE_CHECKING

from litkg.model.links import INSTITUTION, PAPER, Cutoff, End, LinkInputs, LinkKind, Measurement

if TYPE_CHECKING:
    import pandas as pd

    from litkg.model.institutions.found import Found
    from litkg.model.institutions.graph import InstitutionGraph
    from litkg.model.metrics.figures import LinkQuality

PARTNERS = 10  # for each institution


class _InstitutionLinks(LinkKind):
    """They are quick to learn, so no model is stored: each run, also one that only scores, learns them anew."""

    strength = "probability"
    must_lead = False

    @abstractmethod
    def find(self, graph: "InstitutionGraph", inputs: LinkInputs) -> "Found | None":
        """None if there is too little to learn from."""

    def fit(self, inputs: LinkInputs) -> Measurement | None:
        if not (found := self._found(inputs)):
            return None
        return Measurement({self.name: found.quality}, self._named(found.ranks, inputs).assign(case="hidden"))

    def score(self, inputs: LinkInputs) -> "pd.DataFrame":
        found = self._found(inputs)
        if not found or found.links is None:
            return self.no_links()
        rows = self._named(found.links, inputs)[self.columns].astype({"why": "str"})
        return rows.sort_values([self.start.id, "probability"], ascending=[True, False], ignore_index=True)

    def ablation(self, inputs: LinkInputs) -> list["LinkQuality"]:
        """Its figures, and those with the R-GCN switched the other way."""
        if not (found := self._found(inputs)):
            return []
        own = inputs.model.institutions
        switched = {"institutions": own.model_copy(update={"graph_model": not own.graph_model})}
        other = self.find(self._graph(inputs), replace(inputs, model=inputs.model.model_copy(update=switched)))
        name = {"system": f"{'without' if own.graph_model else 'with'} graph model"}
        return [*found.quality, *(row.model_copy(update=name) for row in (other.quality[:1] if other else ()))]

    def _graph(self, inputs: LinkInputs) -> "InstitutionGraph":
        from litkg.model.institutions.graph import InstitutionGraph

        return inputs.once("institution graph", lambda: InstitutionGraph.of(inputs.corpus))

    def _found(self, inputs: LinkInputs) -> "Found | None":
        if not inputs.corpus.at_institution.nnz:
            return None
        return inputs.once(self.name, lambda: self.find(self._graph(inputs), inputs))

    def _named(self, rows: "pd.DataFrame", inputs: LinkInputs) -> "pd.DataFrame":
        """With the ids and names of the ends in place of their row numbers."""
        graph, rows = self._graph(inputs), rows.reset_index(drop=True)
        for side, end in (("start", self.start), ("end", self.end)):
            numbers = rows.pop(side).to_numpy()
            rows[end.id] = (graph.ids if end is PAPER else graph.institutions["id"]).array[numbers]
            if end is not PAPER:
                rows[end.name] = graph.institutions["name"].array[numbers]
        return rows


class AffiliationLinks(_InstitutionLinks):
    """The topmost institutions of a paper that names none."""

    name, edge, start, end = "affiliations", "PREDICTED_PUBLISHED", PAPER, INSTITUTION
    backwards = True
    baselines = {"authors_rank": "the institutions of the authors' other papers"}

    def find(self, graph: "InstitutionGraph", inputs: LinkInputs) -> "Found | None":
        from litkg.model.institutions.affiliations import find_affiliations

        return find_affiliations(graph, inputs.model, inputs.cutoff, inputs.language)


class PartnerLinks(_InstitutionLinks):
    """The institutions with which one is likeliest to publish for the first time."""

    name, edge = "partners", "PREDICTED_PARTNER"
    start, end = INSTITUTION, End("Institution", "partner_id", "partner")
    symmetric, accepted_edge = True, "ACCEPTED_PARTNER"
    baselines = {"adamic_adar_rank": "Adamic-Adar"}

    def published_cutoff(self, max_per_paper: int, min_probability: float) -> Cutoff:
        return Cutoff(PARTNERS, 0)

    def find(self, graph: "InstitutionGraph", inputs: LinkInputs) -> "Found | None":
        from litkg.model.institutions.partners import find_partners

        return find_partners(graph, inputs.model, PARTNERS, inputs.decisions.get(self.edge, {}), inputs.language)
