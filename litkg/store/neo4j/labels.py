"""Keeps litkg's labels apart from those that other people use in the same database."""

import re

from litkg.errors import StoreError
from litkg.store.backend import Execute
from litkg.store.schema import STANDARD

_PUBLIC = STANDARD.public_labels
# As litkg's own statements name them. Users' text reaches those only as parameters.
PUBLIC_LABEL = re.compile(rf"(?<=[:'])(?=(?:{'|'.join(_PUBLIC)})\b)")


def stored_prefix(read: Execute) -> str | None:
    """What a graph's labels start with, or None if the database has no graph of litkg's."""
    cypher = "OPTIONAL MATCH (l:LitkgLabels) OPTIONAL MATCH (g:LitkgState {id: 'lks_graph'}) RETURN l.prefix, g.id"
    prefix, graph = read(cypher, {})[1][0]
    return str(prefix or "") if prefix or graph else None


def check_labels_free(read: Execute, name: str) -> None:
    """Others' constraints would refuse litkg's nodes, and others' MERGE would match them."""
    theirs = "SHOW CONSTRAINTS YIELD name, labelsOrTypes WHERE NOT name STARTS WITH 'litkg_' RETURN labelsOrTypes"
    constrained = {label for (labels,) in read(theirs, {})[1] for label in labels}
    taken = [
        label
        for label in _PUBLIC
        if label in constrained
        or read(f"MATCH (n:{label}) WHERE NOT coalesce({STANDARD.owned('n', label)}, false) RETURN 1 LIMIT 1", {})[1]
    ]
    if taken:
        raise StoreError(
            f"others already use :{', :'.join(taken)} in {name}. To enrich their graph in place, run `litkg attach`. "
            'To make a separate graph beside it, give its labels a prefix with the setting label_prefix = "Lit"'
        )
