"""Tables, JSON and bare numbers, as programs write them and as people save them."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.curves import points
from trainsleuth.evidence.logs import reading
from trainsleuth.evidence.logs.run import NotALog
from trainsleuth.evidence.tables import reader

seeded = settings(max_examples=60, derandomize=True, deadline=None)
VALUES = st.lists(st.floats(allow_nan=False), min_size=2, max_size=20)

TABLE = "step,loss,val_acc\n1000,2.5,\n2000,1.25,0.5\n3000,0.75,0.625\n"
CLEAN = {
    "loss": [(1000, 2.5), (2000, 1.25), (3000, 0.75)],
    "val_acc": [(2000, 0.5), (3000, 0.625)],
}
RECORDS = [
    {"step": 1000, "loss": 2.5},
    {"step": 2000, "loss": 1.25, "val_acc": 0.5},
    {"step": 3000, "loss": 0.75, "val_acc": 0.625},
]
LINES = "".join(f"{json.dumps(record)}\n" for record in RECORDS)
LONG = [(step, name, value) for name, curve in CLEAN.items() for step, value in curve]

SAVED = {
    "clean": TABLE,
    "CRLF and a byte order mark": "\ufeff" + TABLE.replace("\n", "\r\n"),
    "CR": TABLE.replace("\n", "\r"),
    "tabs": TABLE.replace(",", "\t"),
    "padded": TABLE.replace(",", " ,   "),
    "semicolons": TABLE.replace(",", ";"),
    "decimal commas": TABLE.replace(",", ";").replace(".", ","),
    "grouped thousands": TABLE.replace("000,", ',000",').replace("\n", '\n"').removesuffix('"'),
    "points for thousands": TABLE.replace(",", ";").replace(".", ",").replace("000", ".000"),
    "Markdown": "```\n" + TABLE.replace(",", "|").replace("\n", "\n--|--:|--\n", 1) + "```",
    "title rows": f"Run 7, second try\n\n{TABLE}",
    "empty rows": TABLE.replace("\n", "\n,,\n\n"),
    "an index column": "".join(f"{n or ''},{row}\n" for n, row in enumerate(TABLE.split())),
    "a word for a missing value": TABLE.replace(",\n", ",N/A\n"),
    "printed tensors": TABLE.replace("1.25", "\"tensor(1.25, device='cuda:0')\""),
    "no final newline": TABLE.rstrip(),
    "the last row cut off": f"{TABLE}4000,0.",
    "resumed": TABLE.replace("3000", "3000,9,0.1\n4000,9,0.1\nstep,loss,val_acc\n3000"),
    "a commented header": f"# run 7\n# {TABLE}",
    "settings above the header": f"run,second try\nlr,0.001\nseed,7\n{TABLE}",
    "a title as wide as the table": f"Run 7, second try, by Ada\n{TABLE}",
    "a row of totals": f"{TABLE}Total,4.5,1.125\n",
    "full-width digits": TABLE.replace("2.5", "\uff12.\uff15"),
    "resumed after a cut in mid-row": TABLE.replace("3000", "3000,0.step,loss,val_acc\n3000"),
    "a comment with commas": TABLE.replace("3000", "# resumed, from, 2000\n3000"),
    "a remark between rows": TABLE.replace("3000", "resumed from checkpoint\n3000"),
    "one metric a row": "step,tag,value\n" + "".join(f"{s},{n},{v}\n" for s, n, v in LONG),
    "JSON Lines": LINES,
    "JSON Lines cut off": LINES + '{"step": 4000, "lo',
    "a JSON list": json.dumps(RECORDS, indent=2),
    "Trainer state": json.dumps({"global_step": 3000, "log_history": RECORDS}),
    "Trainer state cut off": json.dumps({"log_history": RECORDS})[:-2] + ', {"step": 40',
    "JSON columns": json.dumps({n: [r.get(n) for r in RECORDS] for n in RECORDS[-1]}),
}


def read(text):
    return reading.read_text(text.encode())


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_clean_values(form):
    run = read(SAVED[form])
    assert points(run) == CLEAN
    assert bool(run.notes) == ("cut off" in form)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("step;loss\n1;2,302\n2;1,250\n", "decimals or thousands"),
        ("2,5\n1,25\n", "one number or two"),
        ("1 2.5\n2 1.25\n", "without names"),
        ("step,loss,loss\n1,2.5,2.5\n", "two columns are named 'loss'"),
        ("step,loss\n1,2.5\n2,1,25\n", "row 2 has 3 cells"),
        ("", "not a training log"),
        ("Dear all,\nthe cluster is down until 5 pm.\n", "not a training log"),
        ('{"learning_rate": 0.001, "epochs": 3}', "not a training log"),
        ("step,loss\n", "not a training log"),
        ("\x89PNG\0\0", "binary"),
        ("[" * 100_000, "not a training log"),
        ('{"a":' * 100_000, "not a training log"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_ambiguous_or_no_log_is_said_to_be(text, message):
    with pytest.raises(NotALog, match=message):
        read(text)


@pytest.mark.parametrize(
    "units", ["count,nats,share", ",nats/token,%", "[-],[nats],[1]", "steps,loss,1", "a,b,c\n,d,e"]
)
def test_rows_of_units_are_neither_header_nor_data(units):
    run = read(TABLE.replace("\n", f"\n{units}\n", 1))
    assert points(run) == CLEAN
    assert run.notes == ["the row under the header was taken for units"]


@pytest.mark.parametrize(
    ("resumed", "added"),
    [
        ("val_acc,step,loss\n0.625,3000,0.75\n", {}),
        ("\ufeffval_acc,step,loss\n0.625,3000,0.75\n", {}),
        ("# val_acc,step,loss\n0.625,3000,0.75\n", {}),
        ("step,val_acc,loss\n3000,0.625,0.75\niter,lr\n3000,0.5\n", {"lr": [(3000, 0.5)]}),
        ("Step,Val_Acc,Loss\n3000,0.625,0.75\n", {}),
        ("step,loss,val_acc,lr\n3000,0.75,0.625,0.5\n", {"lr": [(3000, 0.5)]}),
        ("lr,step,loss,val_acc\n0.5,3000,0.75,0.625\n", {"lr": [(3000, 0.5)]}),
        ("step,loss\n3000,0.75\nstep,val_acc\n3000,0.625\n", {}),
    ],
)
@pytest.mark.parametrize("chunk", [8, 1 << 20])
def test_each_part_of_a_resumed_log_is_read_under_its_own_header(
    resumed, added, chunk, monkeypatch
):
    monkeypatch.setattr(reader, "_FIRST_CHUNK", 5 * chunk)
    monkeypatch.setattr(reader, "_CHUNK", chunk)
    run = read(TABLE[: TABLE.index("3000")] + resumed)
    assert points(run) == CLEAN | added
    assert "the header changes" in run.notes[0]


def test_a_comma_in_one_column_leaves_the_points_of_another_alone():
    run = read('step,loss,widths\n1,2.125,"32,64"\n2,0.75,"32,64"\n')
    assert points(run) == {"loss": [(1, 2.125), (2, 0.75)]}


def test_a_counter_that_restarts_with_each_epoch_is_continued():
    rows = (f"{epoch},{batch},{1 / batch}\n" for epoch in (1, 2) for batch in (10, 20, 30))
    run = read("epoch,batch,loss\n" + "".join(rows))
    assert run.series[0].steps.tolist() == [10, 20, 30, 40, 50, 60]
    assert run.epoch_starts.tolist() == [40]


def test_of_two_runs_in_one_file_the_last_is_judged():
    (loss,) = read("step,loss\n1,9.0\n2,8.0\n3,7.0\n1,3.0\n2,2.0\n").series
    assert (loss.values.tolist(), loss.points, loss.restarts) == ([3, 2], 5, 1)


def test_a_split_column_names_the_held_out_rows():
    run = read("epoch,split,loss\n1,train,2.0\n1,val,2.5\n2,train,1.0\n2,val,1.5\n")
    assert points(run) == {"loss": [(1, 2), (2, 1)], "val/loss": [(1, 2.5), (2, 1.5)]}


def test_text_is_read_up_to_its_size_limit(monkeypatch):
    monkeypatch.setattr(reading, "_LARGEST_TEXT", len(TABLE))
    assert points(read(TABLE)) == CLEAN
    with pytest.raises(NotALog, match="may have up to"):
        read(f"{TABLE}\n")


@pytest.mark.parametrize(("depth", "found"), [(8, True), (9, False)])
def test_json_is_read_to_a_depth_of_8(depth, found):
    record = '{"loss": 1, ' + '"a": {' * depth + '"b": 2' + "}" * depth + "}\n"
    assert (read(record * 2).named("a/" * depth + "b") is not None) == found


def test_names_beyond_5000_are_left_out_with_a_note():
    run = read(2 * (json.dumps({"loss": 1} | {f"m{n}": n for n in range(5000)}) + "\n"))
    assert len(run.series) == 5000
    assert "first 5,000" in run.notes[0]


@seeded
@given(VALUES, st.sampled_from(",;\t|"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_any_values_come_back_from_a_table(values, delimiter, quoting):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting)
    writer.writerows([("step", "loss"), *enumerate(values)])
    assert points(read(text.getvalue())) == {"loss": list(enumerate(values))}


@seeded
@given(VALUES, st.sampled_from([" ", ", ", "\n", "; "]))
def test_any_values_come_back_from_a_bare_list(values, separator):
    assert read(separator.join(map(repr, values))).series[0].values.tolist() == values


@seeded
@given(VALUES, st.integers(1, 20))
def test_json_lines_cut_anywhere_keep_their_whole_records(values, cut):
    lines = [json.dumps({"step": n, "loss": v}) for n, v in enumerate([*values, 0.125])]
    assert points(read("\n".join(lines)[:-cut])) == {"loss": list(enumerate(values))}


@settings(seeded, max_examples=400)
@given(
    st.sampled_from(list(SAVED.values())),
    st.integers(0, 150),
    st.integers(0, 9),
    st.text(',;"\n{}[]:e-.09 naif\u0663\x1b', max_size=6),
)
def test_damaged_text_is_read_or_refused(text, start, cut, junk):
    try:
        run = read(text[:start] + junk + text[start + cut :])
    except NotALog:
        return
    assert all(len(series.steps) == len(series.values) > 0 for series in run.series)
