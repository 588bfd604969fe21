"""Times `bounds` on instruments against the full linear program, with a column for each response type, in Z3."""

import argparse
import ctypes
import ctypes.util
import itertools
import json
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from harness import BUILD, duration, run, table

Sizes = tuple[int, ...]
Cell = tuple[int, int, int]
UNITS = 1000


def random_counts(sizes: Sizes, rng: random.Random) -> Counter[Cell]:
    """Each unit has a random type, leaning to compliance, and is seen under every value of the instrument."""
    zs, xs, ys = sizes
    counts = Counter(dict.fromkeys(((z, x, y) for z in range(zs) for x in range(xs) for y in range(ys)), 0))
    for _ in range(UNITS):
        takes = [z % xs if rng.random() < 0.6 else rng.randrange(xs) for z in range(zs)]
        gets = [max(rng.randrange(ys) for _ in range(x + 1)) for x in range(xs)]
        counts.update((z, takes[z], gets[takes[z]]) for z in range(zs))
    return counts


def full_program(sizes: Sizes, counts: Counter[Cell]) -> str:
    zs, xs, ys = sizes
    types = list(itertools.product(itertools.product(range(xs), repeat=zs), itertools.product(range(ys), repeat=xs)))
    lines = [f"(declare-const q{i} Real)(assert (>= q{i} 0))" for i in range(len(types))]
    members: dict[Cell, list[str]] = {cell: [] for cell in counts}
    for i, (takes, gets) in enumerate(types):
        for z in range(zs):
            members[z, takes[z], gets[takes[z]]].append(f"q{i}")
    lines += [f"(assert (= (+ {' '.join(names)}) (/ {counts[cell]} {UNITS})))" for cell, names in members.items()]
    gain = " ".join(f"q{i}" for i, (_, gets) in enumerate(types) if gets[1] == 1 != gets[0])
    loss = " ".join(f"q{i}" for i, (_, gets) in enumerate(types) if gets[0] == 1 != gets[1])
    return "\n".join([*lines, f"(define-fun effect () Real (- (+ {gain}) (+ {loss})))"])


def in_z3(library: str, program: str, most_seconds: int) -> tuple[float, list[Fraction]]:
    """The time to solve for both ends, without that to read the program. No ends if it ran out."""
    z3 = ctypes.CDLL(library)

    def make(name: str, *arguments: object) -> ctypes.c_void_p:
        function = getattr(z3, f"Z3_{name}")
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function(*arguments))

    seconds, ends = 0.0, []
    for sense in ("minimize", "maximize"):
        context = make("mk_context", make("mk_config"))
        solver = make("mk_optimize", context)
        z3.Z3_optimize_inc_ref(context, solver)
        settings = make("mk_params", context)
        z3.Z3_params_inc_ref(context, settings)
        z3.Z3_params_set_uint(context, settings, make("mk_string_symbol", context, b"timeout"), most_seconds * 1000)
        z3.Z3_optimize_set_params(context, solver, settings)
        z3.Z3_optimize_from_string(context, solver, f"{program}({sense} effect)".encode())
        start = time.process_time()
        solved = z3.Z3_optimize_check(context, solver, 0, None) == 1
        seconds += time.process_time() - start
        if solved:
            value = make("get_numeral_string", context, make("optimize_get_lower", context, solver, 0))
            ends.append(Fraction(ctypes.string_at(value).decode()))
        z3.Z3_del_context(context)
        if not solved:
            return seconds, []
    return seconds, ends


def rows(all_sizes: list[Sizes], seed: int, most_seconds: int) -> Iterator[list[str]]:
    library = ctypes.util.find_library("z3")
    with tempfile.TemporaryDirectory() as folder:
        graph, data = Path(folder) / "instrument.causal", Path(folder) / "counts.csv"
        graph.write_text("dag { Z -> X -> Y  X <-> Y }")
        for sizes in all_sizes:
            counts = random_counts(sizes, random.Random(seed))
            data.write_text("Z,X,Y,count\n" + "".join(f"{z},{x},{y},{n}\n" for (z, x, y), n in counts.items()))
            query = "P(Y=1 | do(X=1)) - P(Y=1 | do(X=0))"
            spent, line = run([BUILD / "bench" / "exact_bench", "bounds", graph, data, query]).output.split(" ", 1)
            answer = json.loads(line)
            assert answer["sharp"], answer
            row = [
                ", ".join(map(str, sizes)),
                f"{sizes[1] ** sizes[0] * sizes[2] ** sizes[1]:,}",
                duration(float(spent)),
            ]
            if library is None or most_seconds == 0:
                yield [*row, "", ""]
                continue
            seconds, ends = in_z3(library, full_program(sizes, counts), most_seconds)
            assert ends in ([], [Fraction(answer["lower"]), Fraction(answer["upper"])]), (ends, answer)
            over = "" if ends else "over "
            yield [*row, over + duration(seconds), f"{over}{seconds / float(spent):,.0f}x"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    usual = ["222", "322", "224", "242", "333", "433", "344", "444"]
    parser.add_argument("sizes", nargs="*", default=usual, help="the numbers of values of Z, X and Y, as in 333")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=int, default=20, help="Z3's time for each end; 0 leaves it out")
    options = parser.parse_args()
    sizes = [tuple(map(int, digits)) for digits in options.sizes]
    table(["Values of Z, X, Y", "Types", "docalc", "Z3", "Ratio"], rows(sizes, options.seed, options.seconds))


if __name__ == "__main__":
    main()
