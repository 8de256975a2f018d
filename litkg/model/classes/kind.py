"""Classes for papers that have none, as a kind of link."""

from typing import TYPE_CHECKING

from litkg.model.keywords.kind import stored_model
from litkg.model.links import PAPER, End, LinkInputs, LinkKind

if TYPE_CHECKING:
    import pandas as pd


class ClassLinks(LinkKind):
    """The keyword model uses classes as evidence, so the class model is fitted, measured and stored with it."""

    name, edge, start, end = "classes", "PREDICTED_CLASS", PAPER, End("Concept", "concept_id", "name")
    strength = "probability"
    details = ("code",)
    paper_by_paper = True

    def score(self, inputs: LinkInputs) -> "pd.DataFrame":
        model = stored_model(inputs.folder, inputs.model).classes
        return model.predict(inputs.corpus, inputs.language) if model else self.no_links()
