"""Processor time and peak memory of reading a CSV log of two million rows, beside pandas.

python benchmarks/csv_speed.py

Each reader runs in a fresh process. Its imports count towards its memory and not towards its time.
"""

import tempfile
from pathlib import Path

import numpy as np
from tensorboard_speed import in_a_fresh_process, measure

ROWS = 2_000_000


def write(file):
    random = np.random.default_rng(0)
    with file.open("w") as stream:
        stream.write("step,loss,accuracy,grad_norm,lr\n")
        for steps in np.split(np.arange(ROWS), 100):
            loss = 0.3 + 2 * np.exp(-steps / 4e5) + random.normal(0, 0.02, len(steps))
            norm = random.lognormal(0, 0.1, len(steps))
            columns = [steps, loss, np.exp(-loss), norm, 1e-3 * (1 - steps / ROWS)]
            np.savetxt(stream, np.transpose(columns), ["%d"] + ["%.6g"] * 4, ",")


def pandas_read_csv():
    import pandas

    return lambda file: pandas.read_csv(file, index_col="step").size


def trainsleuth():
    from trainsleuth.evidence.logs import read_logs

    return lambda file: sum(series.points for series in read_logs([file])[0].series)


def read_and_judged():
    from trainsleuth.diagnosis.case import Case
    from trainsleuth.diagnosis.logs import examine_logs

    return lambda file: sum(s.points for s in examine_logs(Case.open(file.parent), [file]).series)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        file = Path(name) / "log.csv"
        write(file)
        for reader in (pandas_read_csv, trainsleuth, read_and_judged):
            in_a_fresh_process(measure, reader, file)
