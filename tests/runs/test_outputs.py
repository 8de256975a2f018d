"""`--out` never overwrites people's work, and a script may write its own output again."""

import shutil

import openpyxl
import pytest

from litkg import Library, api
from litkg.commands.outputs import check_output
from litkg.errors import InputError
from tests.runs.library import write_csv

COLUMNS = ["paper_id", "title", "keyword_id", "keyword", "probability", "why", "decision"]


def fill_in(path, cell, value):
    book = openpyxl.load_workbook(path)
    book.active[cell] = value
    book.save(path)


@pytest.fixture
def predict(local_library):
    local_library.publish(("Bare", "grid", 0.9), ("Bare", "储能", 0.5))
    return lambda name: api.predict(local_library.folder / name, settings=local_library.settings)


def test_a_sheet_is_replaced_only_when_its_decisions_were_handed_in(local_library, predict):
    path = predict("review.xlsx").path
    assert predict("review.xlsx").rows == 2
    fill_in(path, "G3", "accept")
    filled = path.read_bytes()
    with pytest.raises(InputError, match=r"review.xlsx has decisions that were not handed in \(1, from row 3\)"):
        predict("review.xlsx")
    assert path.read_bytes() == filled

    api.review(path, settings=local_library.settings)
    check_output(Library(local_library.settings), path, COLUMNS)


def test_a_sheet_with_a_column_of_notes_is_kept(predict):
    fill_in(predict("review.xlsx").path, "H1", "my notes")
    with pytest.raises(InputError, match="has been changed since litkg wrote it"):
        predict("review.xlsx")


def test_an_ingested_file_and_a_strangers_table_are_kept(local_library, predict):
    write_csv(local_library.folder / "budget.csv", [("item", "cost"), ("toner", 40)])
    for name, cause in (("papers.csv", "was ingested"), ("budget.csv", "is not an earlier output")):
        before = (local_library.folder / name).read_bytes()
        with pytest.raises(InputError, match=cause):
            predict(name)
        assert (local_library.folder / name).read_bytes() == before


@pytest.mark.parametrize(("name", "write"), [("report.html", api.report), ("graph.graphml", api.export_graphml)])
def test_a_page_or_network_replaces_only_its_own_kind(local_library, predict, name, write):
    path, settings = local_library.folder / name, local_library.settings
    write(out=path, settings=settings)
    shutil.rmtree(settings.home / "outputs")  # as if another home had written it
    write(out=path, settings=settings)
    path.write_text("<p>Notes of my own</p>")
    with pytest.raises(InputError, match="has been changed since"):
        write(out=path, settings=settings)
