"""A table of papers as the model takes it."""

import tempfile
from pathlib import Path

from litkg import api
from litkg.export.corpus import corpus_of
from litkg.model.data.corpus import Corpus
from litkg.settings import Settings
from litkg.store import open_store
from litkg.store.facts import read_facts


def ingested(table: Path) -> Corpus:
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home), neo4j_uri=None)
        api.ingest(table, settings=settings)
        with open_store(settings) as store:
            return corpus_of(read_facts(store))
