import csv
import gzip
import json
import os
import pickle

import numpy as np
import pytest
import safetensors.numpy
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from support.healthy_data import save
from trainsleuth.cli.main import main
from trainsleuth.evidence.data.audit import read_data
from trainsleuth.evidence.data.files import READERS, read_shard
from trainsleuth.evidence.tables import reader

FORMATS = [".npz", ".csv", ".csv.gz", ".jsonl", ".parquet", ".safetensors", ".pt", ".pkl"]
ROWS = 3000
FIELDS = {"depth": np.arange(ROWS) % 97 / 4, "label": np.arange(ROWS) % 3}


def read(folder, **options):
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return read_data({str(file.relative_to(folder)): file for file in files}, **options)


def write(path):
    if path.suffix == ".safetensors":
        safetensors.numpy.save_file(FIELDS, path)
    elif path.suffix == ".pkl":
        path.write_bytes(pickle.dumps(FIELDS))
    elif path.suffix == ".gz":
        write(plain := path.with_suffix(""))
        path.write_bytes(gzip.compress(plain.read_bytes()))
        plain.unlink()
    elif path.suffix == ".pt":
        import torch

        torch.save({name: torch.from_numpy(values) for name, values in FIELDS.items()}, path)
    else:
        save({path.name: FIELDS}, path.parent)


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("budget", [1 << 20, 12_000])
def test_kept_rows_know_their_place_in_the_file(suffix, budget, tmp_path):
    write(tmp_path / f"part{suffix}")
    (corpus,) = read(tmp_path, budget=budget).corpora
    assert corpus.shards[0].total == ROWS
    assert (len(corpus) == ROWS) == (budget > 12_000)
    assert corpus.rows[-1] > ROWS / 2
    for name, values in FIELDS.items():
        np.testing.assert_array_equal(corpus.fields[name], values[corpus.rows])


@pytest.mark.parametrize(
    "restyle",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", ", ") + "\n,\n",
        lambda text: text.replace("\n", "\nm,class\n", 1),
        lambda text: text.replace("\n", "\ndepth,label\n", 500),
        lambda text: text + "Total,3000\n",
        lambda text: text.replace("\n", ",\n"),
        lambda text: "sep=;\n" + text.replace(",", ";"),
        lambda text: "Depths in May,,\n \n" + text,
        lambda text: "# exported on Monday\n" + text + "# end of export\n",
    ],
)
def test_a_table_as_people_save_it(restyle, tmp_path):
    write(file := tmp_path / "part.csv")
    file.write_bytes(restyle(file.read_text()).encode())
    (corpus,) = read(tmp_path).corpora
    np.testing.assert_equal(corpus.fields, FIELDS)


@pytest.mark.parametrize(
    "cell",
    [
        "\N{MINUS SIGN}1234.5",
        "(1234.5)",
        "-$1,234.50",
        "1234.5-",
        "-1,234.5",
        "-1.234,5",
        "-1 234,5",
    ],
)
def test_a_number_as_a_spreadsheet_shows_it(cell, tmp_path):
    other = "1,234" if cell.endswith(",5") else "1.234"
    (tmp_path / "part.csv").write_text("depth;label\n" + f"{cell};0\n{other};1\n" * 30)
    (corpus,) = read(tmp_path).corpora
    assert corpus.fields["depth"][:2].tolist() == [-1234.5, 1.234]


def test_tables_joined_under_different_headers_are_read_by_name_and_said_to_be(tmp_path):
    file = tmp_path / "part.csv"
    file.write_text("depth,label\n" + "0.5,1\n" * 30 + "site,label,depth\n" + "7,0,2.5\n" * 30)
    (corpus,) = read(tmp_path).corpora
    expected = {"depth": [0.5, 2.5], "label": [1, 0], "site": [np.nan, 7]}
    np.testing.assert_equal({n: v[29:31].tolist() for n, v in corpus.fields.items()}, expected)
    assert "the header changes" in CliRunner().invoke(main, ["data", str(file)]).stdout


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("q,a\nwhy,because\nq,what\n7,8\nwho,me\n", {"q": "why", "a": "because"}),
        ("site,2019,2020\nOslo,1,2\nRome,3,4\n", {"site": "Oslo", "2019": 1, "2020": 2}),
        (",0,1,y\n0,5,6,1\n1,7,8,0\n", {"column 0": 0, "0": 5, "1": 6, "y": 1}),
        ("1,2.5\n3,4.5\n", {"column 0": 1, "column 1": 2.5}),
        ("text,y\nfine,NA\ntext,1\n", {"text": "fine", "y": np.nan}),
    ],
)
def test_a_first_row_of_data_is_kept(text, first, tmp_path):
    (tmp_path / "t.csv").write_text(text)
    shard = read_shard(tmp_path / "t.csv", "t", 1 << 20)
    np.testing.assert_equal({name: values[0] for name, values in shard.fields.items()}, first)
    assert shard.total == text.count("\n") - (text[0] != "1")


def test_a_cell_of_many_lines_may_lie_across_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "_FIRST_CHUNK", 200)
    monkeypatch.setattr(reader, "_CHUNK", 7)
    (tmp_path / "t.csv").write_text("note,size\n" + '"a\nnote,size\n""b""",1\n5" pipe,2\n' * 50)
    notes = read_shard(tmp_path / "t.csv", "t", 1 << 20).fields["note"]
    assert notes.tolist() == ['a\nnote,size\n"b"', '5" pipe'] * 50


def test_a_stray_word_leaves_a_column_numeric(tmp_path):
    write(file := tmp_path / "part.csv")
    file.write_text(file.read_text().replace("0.25", "#DIV/0!", 1))
    file.rename(tmp_path / "PART.CSV")
    (corpus,) = read(tmp_path).corpora
    np.testing.assert_equal(corpus.fields["depth"][:3], [0, np.nan, 0.5])


def test_arrays_in_separate_files_are_joined_by_their_names(tmp_path):
    for split in ("train", "val"):
        np.save(tmp_path / f"{split}_images.npy", np.zeros((50, 4, 4)))
        np.save(tmp_path / f"{split}_labels.npy", np.arange(50) % 2)
    (corpus,) = read(tmp_path).corpora
    assert list(corpus.fields) == ["images", "labels"]
    assert [s.path_of("labels") for s in corpus.shards] == ["train_labels.npy", "val_labels.npy"]
    assert corpus.splits.tolist() == ["train"] * 50 + ["eval"] * 50


def test_whole_episodes_become_steps(tmp_path):
    np.savez(tmp_path / "demos.npz", obs=np.zeros((5, 21, 3)), actions=np.zeros((5, 20, 2)))
    (corpus,) = read(tmp_path).corpora
    assert corpus.fields["obs"].shape == (100, 3)
    assert corpus.reaches(np.array([18, 19]), 1).tolist() == [True, False]


def test_chat_messages_are_read_as_text(tmp_path):
    record = {"chosen": [{"role": "user", "content": "hi"}, {"role": "bot", "content": "yes"}]}
    (tmp_path / "chats.jsonl").write_text(f"{json.dumps(record)}\n" * 50)
    assert read(tmp_path).corpora[0].fields["chosen"][0] == "hi yes"


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.jsonl", b'{"x": 1}\n{"x": \n', "line 2 is not JSON"),
        ("a.jsonl", b"[" * 100_000, "nested too deeply"),
        ("a.csv", b"x,y\n1,2\n1,2,3\n", "row 2 has 3 cells"),
        ("a.csv", b'x,y\n1,"2\n3,4\n5,6\n', "never closed"),
        ("a.csv", "x,y\n".encode("utf-16"), "not UTF-8"),
        ("a.csv", b"x,y\n1,2\n", "no data of 40 rows"),
        ("a.npz", b"PK\x03\x04", "cannot be read"),
        ("a.npy", pickle.dumps([1]), "cannot be read"),
        ("a.xlsx", b"", "not a kind of file"),
    ],
)
def test_a_file_that_cannot_be_read_is_one_line(name, content, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(content)
    result = CliRunner().invoke(main, ["data", name])
    assert result.exit_code == 2
    assert result.stderr.count("\n") == 1
    assert name in result.stderr and words in result.stderr


def test_one_damaged_file_in_a_folder_is_passed_over_and_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "good.npz")
    (tmp_path / "cut.npz").write_bytes((tmp_path / "good.npz").read_bytes()[:500])
    result = CliRunner().invoke(main, ["data", ".", "--json"])
    assert result.exit_code == 0
    assert any("cut.npz" in note for note in json.loads(result.stdout)["notes"])


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.sampled_from(sorted(READERS)), st.binary(max_size=200))
def test_any_bytes_are_read_or_refused(tmp_path_factory, suffix, content):
    file = tmp_path_factory.getbasetemp() / f"any{suffix}"
    file.write_bytes(content)
    data = read_data({"any": file})
    assert all(reason.startswith(("any: ", str(file))) for reason in data.unread.values())


VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("k"), inner),
    max_leaves=5,
)
NAMES = st.sampled_from(["label", "obs", "action", "reward", "done", "chosen", "rejected", "ids"])


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.dictionaries(NAMES, st.lists(VALUES, min_size=1, max_size=3), min_size=1, max_size=4))
def test_no_check_breaks_on_odd_records(tmp_path_factory, columns):
    file = tmp_path_factory.getbasetemp() / "odd.jsonl"
    rows = ({n: values[row % len(values)] for n, values in columns.items()} for row in range(130))
    file.write_text("\n".join(map(json.dumps, rows)))
    result = CliRunner().invoke(main, ["data", str(file), "--json"], catch_exceptions=False)
    assert result.exit_code in (0, 2)


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.sampled_from(FORMATS), st.integers(0, 1 << 20), st.integers(0, 255), st.booleans())
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, suffix, place, byte, is_cut):
    whole, file = (tmp_path_factory.getbasetemp() / f"{n}{suffix}" for n in ("whole", "damaged"))
    if not whole.exists():
        write(whole)
    content = bytearray(whole.read_bytes())
    place = place % 400 - 200  # Formats keep their structure at the two ends.
    content[place] = byte
    file.write_bytes(content[:place] if is_cut else content)
    data = read_data({"damaged": file}, budget=12_000)
    assert all(reason.startswith(("damaged: ", str(file))) for reason in data.unread.values())


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(
    arrays.arrays(
        st.sampled_from(["?", "u1", "<i2", ">i4", "<f4", ">f8"]),
        arrays.array_shapes(max_dims=3, min_side=2),
    ),
    st.sampled_from([".npz", 2, 4, 5]),
    st.sampled_from("CF"),
)
def test_any_array_is_read_as_it_was_saved(tmp_path_factory, array, protocol, order):
    file = tmp_path_factory.getbasetemp() / ("array.npz" if protocol == ".npz" else "array.pkl")
    array = np.asarray(array, order=order)
    if protocol == ".npz":
        np.savez_compressed(file, values=array)
    else:
        file.write_bytes(pickle.dumps({"values": array}, protocol))
    np.testing.assert_array_equal(read_shard(file, "array", 1 << 20).fields["values"], array)


WORDS = st.text('ab ,;"\n\té', max_size=6).map(lambda text: f"w{text}w")


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.lists(st.tuples(st.floats(), WORDS), min_size=1, max_size=6), st.sampled_from(",;\t|"))
def test_any_table_is_read_as_it_was_written(tmp_path_factory, rows, delimiter):
    file = tmp_path_factory.getbasetemp() / "table.csv"
    with file.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, delimiter=delimiter).writerows([("size", "note"), *rows])
    fields = read_shard(file, "table", 1 << 20).fields
    np.testing.assert_equal(list(zip(fields["size"], fields["note"], strict=True)), rows)


def test_a_pickle_that_would_run_code_is_refused(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    (tmp_path / "rows.pkl").write_bytes(pickle.dumps([MakesAFolder()]))
    assert "mkdir" in read(tmp_path).unread["rows.pkl"]
    assert not (tmp_path / "made").exists()
