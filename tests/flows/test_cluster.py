import cloudpickle
import pandas as pd
import pytest
from distributed import LocalCluster
from prefect_dask import client as dask_client
from pydantic import SecretStr

from litkg import api
from litkg.errors import InputError
from litkg.flows.enrich import enrich
from litkg.flows.stages import ingest
from litkg.model.kinds import KEYWORDS
from litkg.runs.folder import open_run
from litkg.settings import Settings
from tests.flows.helpers import quick, write_papers

PASSWORD = "never-sent-to-a-worker"


@pytest.fixture(scope="module")
def address():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        yield cluster.scheduler_address


def test_two_workers_give_the_predictions_of_one_process(address, prefect, tmp_path, monkeypatch):
    monkeypatch.setattr("litkg.runs.scoring._SHARD", 150)
    monkeypatch.setattr("litkg.text.segmentation._SHARD", 300)
    sent, serialize = [], dask_client.serialize_context
    monkeypatch.setattr(dask_client, "serialize_context", lambda **given: sent.append(serialize(**given)) or sent[-1])
    files = [write_papers(tmp_path / f"{start}.csv", start, start + 200) for start in (0, 200)]
    alone = quick(Settings(home=tmp_path / "alone"))
    spread = alone.model_copy(
        update={"home": tmp_path / "spread", "dask_address": address, "neo4j_password": SecretStr(PASSWORD)}
    )

    api.ingest(files, settings=alone)
    expected = open_run(alone, api.train(settings=alone).run).links(KEYWORDS)
    found = open_run(spread, enrich(files, force=True, settings=spread).run).links(KEYWORDS)

    assert len(expected) > 400
    pd.testing.assert_frame_equal(found, expected, atol=1e-5)
    assert len(sent) == 2 + (3 + 2) + 3  # files; the text of papers, keywords and predictions; papers to score
    assert PASSWORD.encode() not in cloudpickle.dumps(sent)


def test_a_workers_bad_file_is_the_usual_error(address, prefect, tmp_path):
    (tmp_path / "bad.csv").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match=r"bad\.csv: .*title"):
        ingest([tmp_path / "bad.csv"], create=True, settings=Settings(home=tmp_path / "home", dask_address=address))
