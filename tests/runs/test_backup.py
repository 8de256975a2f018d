"""A backup goes from one store to the other and back, with nothing changed."""

import pytest

from litkg import api
from litkg.errors import InputError, StoreError
from litkg.runs.folder import run_ids
from litkg.store import archive, open_store


def everything(settings):
    with open_store(settings) as store:
        nodes = {label: store.nodes(label) for label in store.schema.nodes if label != "LitkgLease"}
        nodes["LitkgState"] = [row for row in nodes["LitkgState"] if row["id"] != "lks_revision"]
        rows = nodes | {kind: store.edges(kind) for kind in store.schema.edges}
    return {kind: sorted(str(sorted(row.items())) for row in own) for kind, own in rows.items()}


@pytest.fixture
def backup(local_library):
    local_library.publish(("Bare", "储能", 0.4))
    local_library.publish(("Bare", "grid", 0.9), ("Wind", "grid", 0.5), synonyms=[("solar power", "wind power", 0.9)])
    local_library.review(("Wind", "grid", "reject"))
    return api.backup(local_library.folder / "library.litkg", settings=local_library.settings).path


def elsewhere(library):
    return library.settings.model_copy(update={"home": library.folder / "elsewhere"})


def test_there_and_back_again(local_library, backup, neo4j_settings, tmp_path):
    on_server, back = neo4j_settings.model_copy(update={"home": tmp_path / "server"}), elsewhere(local_library)
    api.restore(backup, settings=on_server)
    api.restore(api.backup(tmp_path / "second.litkg", settings=on_server).path, settings=back)
    assert everything(back) == everything(on_server) == everything(local_library.settings)
    assert run_ids(back) == run_ids(local_library.settings)
    assert api.rollback(settings=back).keyword_edges == 1


def test_a_restore_that_was_cut_short_blocks_use_and_can_be_finished(local_library, backup, monkeypatch):
    settings, batches = elsewhere(local_library), archive._batches

    def three(*arguments):
        yield from list(batches(*arguments))[:3]
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(archive, "_batches", three)
        api.restore(backup, settings=settings)
    with pytest.raises(StoreError, match="only partly restored"):
        api.query("RETURN 1", settings=settings)
    api.restore(backup, settings=settings)
    assert everything(settings) == everything(local_library.settings)


def test_a_deleted_graph_comes_back_into_its_own_home(local_library, backup):
    before = everything(local_library.settings)
    (local_library.settings.home / "graph.lbug").unlink()
    api.restore(backup, settings=local_library.settings)
    assert everything(local_library.settings) == before


def test_nothing_is_overwritten(local_library, backup):
    with pytest.raises(StoreError, match="already holds a graph"):
        api.restore(backup, settings=local_library.settings)
    (notes := local_library.folder / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="not an earlier backup"):
        api.backup(notes, settings=local_library.settings)
    assert api.backup(backup, settings=local_library.settings).runs


def test_a_damaged_backup_changes_nothing(local_library, backup):
    data = bytearray(backup.read_bytes())
    data[200] ^= 1
    for damaged in (data, data[:-100]):
        backup.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged or cut short"):
            api.restore(backup, settings=elsewhere(local_library))
    assert not elsewhere(local_library).home.exists()
