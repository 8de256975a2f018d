import shutil

import pytest

from litkg import api
from litkg.settings import Settings
from litkg.web import service
from tests.report.reported import HOSTILE_KEYWORD, HOSTILE_TITLE
from tests.runs.library import write_csv
from tests.web.serving import served


@pytest.fixture(scope="module", autouse=True)
def impatient():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(service, "_LOOK_SECONDS", 0.2)
        patch.setattr(service, "_PAUSE_SECONDS", 0.5)
        yield


@pytest.fixture(scope="module")
def site(impatient, example_run, tmp_path_factory):
    """The enriched example, with one more paper whose texts try to be markup."""
    folder = tmp_path_factory.mktemp("site")
    settings = Settings(
        home=shutil.copytree(example_run[0] / ".litkg-example", folder / "home"), inbox=folder / "inbox"
    )
    rows = [
        ("title", "abstract", "keywords", "institution"),
        (HOSTILE_TITLE, HOSTILE_TITLE, f"{HOSTILE_KEYWORD};配电网", "示例甲大学"),
    ]
    api.ingest(write_csv(folder / "hostile.csv", rows), settings=settings)
    with served(settings) as opened:
        yield opened
