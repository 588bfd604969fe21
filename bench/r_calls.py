"""What a call costs from R, beside the C++ API. R must find the package, and the build needs -DDOCALC_BENCH=ON."""

import random
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import BUILD, ROOT, duration, table
from problems import random_problem

ROUNDS = 3
SIDES: list[list[object]] = [[BUILD / "bench" / "python_calls_bench"], ["Rscript", ROOT / "bench" / "r_calls.R"]]


def compared(name: str, *words: object) -> list[str]:
    """The two sides take turns, so that both meet the same load."""
    rounds = [[subprocess.check_output([*map(str, side), *map(str, words)]) for side in SIDES] for _ in range(ROUNDS)]
    cpp, r = (
        statistics.geometric_mean(min(map(float, times)) for times in zip(*map(bytes.split, side), strict=True))
        for side in zip(*rounds, strict=True)
    )
    return [name, duration(cpp), duration(r), duration(1.2 * cpp + 0.2e-3)]


def calls(folder: Path) -> Iterator[list[str]]:
    def written(name: str, text: str) -> Path:
        (folder / name).write_text(text + "\n")
        return folder / name

    rng = random.Random(1)
    yield compared("derive, the front door", "derive", written("door", "dag { X->M->Y X<->Y } query P(Y | do(X))"))
    files = [written(str(index), random_problem(rng, 100).text()) for index in range(40)]
    yield compared("derive, 100 nodes", "derive", *files)

    lines = ["A,B,C,X,Y"]
    for _ in range(100_000):
        row = [rng.randrange(4) for _ in "ABC"]
        row.append(int(rng.random() < 0.2 + sum(row) / 15))
        lines.append(",".join(map(str, [*row, sum(row) + rng.randrange(3)])))
    paths = written("study", "dag { {A B C} -> {X Y}  X -> Y } query ATE(X, Y)"), written("data.csv", "\n".join(lines))
    yield compared("eval, 100,000 rows", "eval", *paths)
    yield compared("estimate (AIPW), 100,000 rows", "estimate", *paths)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        table(["Call", "C++", "R", "1.2 times C++, plus 0.2 ms"], calls(Path(scratch)))
