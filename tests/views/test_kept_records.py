"""Records are pruned only where trainsleuth chose their place."""

from trainsleuth.diagnosis import records
from trainsleuth.diagnosis.records import begin_record, default_record_folder, latest_record


def add_run(root, folder, name, *, is_named=False, ended=True):
    begin_record(root, folder, name, is_named=is_named)
    (folder / f"{name}.host.jsonl").write_bytes(b"x" * 100)
    if ended:
        (folder / f"{name}.ending.json").touch()


def test_the_oldest_go_but_never_a_named_a_running_or_an_earlier_releases_one(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(records, "MOST_BYTES", 250)
    folder = default_record_folder(tmp_path)
    (folder / "0-earlier.host.jsonl").write_bytes(b"x" * 1000)
    add_run(tmp_path, folder, "1-named", is_named=True)
    add_run(tmp_path, folder, "2-running", ended=False)
    for name in "34567":
        add_run(tmp_path, folder, name)
    kept = sorted(file.name.partition(".")[0] for file in folder.glob("*.jsonl"))
    assert kept == ["0-earlier", "1-named", "2-running", "5", "6", "7"]


def test_the_latest_record_may_lie_elsewhere(tmp_path):
    project, elsewhere = tmp_path / "project", tmp_path / "elsewhere"
    project.mkdir(), elsewhere.mkdir()
    add_run(project, elsewhere, "1", is_named=True)
    assert latest_record(project) == elsewhere
    add_run(project, default_record_folder(project), "2")
    assert latest_record(project) == project / ".trainsleuth" / "records"
