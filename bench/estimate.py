"""Times `docalc estimate` as a whole process, against pandas with statsmodels where this Python has them.

Usage: estimate.py [ROWS]
       estimate.py default [NHEFS.csv], for the default method on studies of the usual size
       estimate.py streamed [ROWS], for the default method on ten million rows, streamed and held
"""

import importlib.util
import json
import math
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import DOCALC, Run, duration, run, table

COVARIATES = [f"z{i}" for i in range(10)]
BACK_DOOR = f"dag {{ {{{' '.join(COVARIATES)}}} -> {{x y}} x -> y }} query E[y | do(x=1)] - E[y | do(x=0)]"
BY_AGE = """dag { {sex race age education smokeintensity smokeyrs exercise active wt71} -> {qsmk wt82_71}
qsmk -> wt82_71 } query ATE(qsmk, wt82_71 | age)"""

# The same estimator as `--method aipw`: a logistic treatment model, and a linear outcome model for each arm.
PEER = """
import json, sys
import pandas as pd, statsmodels.api as sm
data = pd.read_csv(sys.argv[1])
x, y = data.pop("x").to_numpy(), data.pop("y").to_numpy()
z = sm.add_constant(data.to_numpy())
p = sm.Logit(x, z).fit(disp=0).predict(z)
def scores(arm, weights):
    m = sm.OLS(y[arm], z[arm]).fit().predict(z)
    return m + weights / weights.mean() * (y - m)
effect = scores(x == 1, x / p) - scores(x == 0, (1 - x) / (1 - p))
print(json.dumps({"estimate": effect.mean(), "std_error": effect.std() / len(y) ** 0.5}))
"""


def write_data(path: Path, rows: int) -> None:
    source = random.Random(1)
    with path.open("w") as file:
        file.write(",".join([*COVARIATES, "x", "y"]) + "\n")
        for _ in range(rows):
            z = [source.gauss(0, 1) for _ in COVARIATES]
            x = int(source.random() < 1 / (1 + math.exp(-0.25 * sum(z))))
            y = 2 * x + 0.5 * sum(z) + source.gauss(0, 1)
            file.write(",".join([*(f"{value:.6f}" for value in z), str(x), f"{y:.6f}"]) + "\n")


def write_periods(query: Path, data: Path, periods: int, rows: int) -> None:
    """A covariate and a treatment at each visit. Most people keep their treatment, and all the past may matter."""
    names = [f"{letter}{period}" for period in range(periods) for letter in "LA"] + ["Y"]
    arrows = "\n".join(f"{name} -> {{{' '.join(names[i + 1 :])}}}" for i, name in enumerate(names[:-1]))
    arms = (", ".join(f"{name}={arm}" for name in names[1::2]) for arm in (1, 0))
    query.write_text(f"dag {{ {arrows} }} query " + " - ".join(f"E[Y | do({arm})]" for arm in arms))
    source = random.Random(1)
    lines = [",".join(names)]
    for _ in range(rows):
        cells: list[float] = []
        level, treated = 0.0, 0.5
        for _ in range(periods):
            level = 0.5 * level - 0.3 * treated + source.gauss(0, 1)
            treated = int(source.random() < 1 / (1 + math.exp(4 - 8 * treated - 0.4 * level)))
            cells += level, treated
        lines.append(",".join(f"{cell:.4f}" for cell in (*cells, 0.1 * sum(cells) + source.gauss(0, 1))))
    data.write_text("\n".join(lines))


def measure_default(folder: Path, nhefs: list[str]) -> Iterator[list[object]]:
    query, data = folder / "study.causal", folder / "study.csv"

    def timed(name: str, file: Path | str) -> list[object]:
        done = run([DOCALC, "estimate", query, "--data", file, "--threads", "1"])
        return [name, duration(done.cpu_seconds), duration(done.wall_seconds)]

    query.write_text(BACK_DOOR)
    write_data(data, 2000)
    yield timed("2,000 rows, ten covariates", data)
    write_periods(query, data, 30, 5000)
    yield timed("5,000 rows, 30 periods", data)
    query.write_text(BY_AGE)
    yield from (timed("NHEFS, the effect by age", file) for file in nhefs)


def row(name: str, rows: int, done: Run) -> list[object]:
    times = [duration(done.cpu_seconds), duration(done.wall_seconds)]
    return [name, f"{rows:,}", *times, f"{done.peak_megabytes:.0f} MB", f"{json.loads(done.output)['estimate']:.6f}"]


def measure(folder: Path, most: int) -> Iterator[list[object]]:
    query, data = folder / "study.causal", folder / "study.csv"
    query.write_text(BACK_DOOR)
    for rows in (most // 10, most):
        write_data(data, rows)
        command = [DOCALC, "estimate", query, "--data", data, "--format", "json", "--method"]
        yield row("docalc, aipw", rows, run([*command, "aipw"]))
        if rows == most and all(map(importlib.util.find_spec, ("pandas", "statsmodels"))):
            yield row("pandas and statsmodels, aipw", rows, run([sys.executable, "-c", PEER, data]))
        yield row("docalc, dml", rows, run([*command, "dml"]))


def measure_streamed(folder: Path, rows: int) -> Iterator[list[object]]:
    query, data = folder / "study.causal", folder / "study.csv"
    query.write_text(BACK_DOOR)
    write_data(data, rows)
    command = [DOCALC, "estimate", query, "--data", data, "--format", "json"]
    yield row("docalc, dml", rows, run(command))
    yield row("docalc, dml, holding all rows", rows, run([*command, "--hold", rows]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1:2] == ["default"]:
            table(["Study", "Processor time", "Elapsed"], measure_default(Path(scratch), sys.argv[2:]))
            sys.exit()
        if sys.argv[1:2] == ["streamed"]:
            results = measure_streamed(Path(scratch), int(sys.argv[2]) if len(sys.argv) > 2 else 10_000_000)
        else:
            results = measure(Path(scratch), int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
        table(["Program", "Rows", "Processor time", "Elapsed", "Peak memory", "Estimate"], results)
