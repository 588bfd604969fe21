"""Speed and accuracy of `docalc discover` against causal-learn: discovery.py [speed|accuracy|scale|FILE.csv]...

It needs numpy, and times causal-learn if that can be imported. A CSV file is taken to be the protein data of Sachs
and others (2005), and is scored against the 17 edges of their network.
"""

import importlib
import importlib.util
import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from harness import DOCALC, Run, duration, run, table

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
np: Any = importlib.import_module("numpy")
HAS_PEER = importlib.util.find_spec("causallearn") is not None
ALPHA = 0.01

Arrows = set[tuple[int, int]]  # An undirected edge is both of its arrows.
SACHS = "raf>mek mek>erk plc>pip2 plc>pip3 pip3>pip2 erk>akt pka>akt pka>erk pka>mek pka>raf pka>jnk pka>p38 pkc>pka"
SACHS += " pkc>raf pkc>mek pkc>jnk pkc>p38"


def simulated(seed: int, size: int, rows: int, noise: str) -> tuple[Any, Arrows]:
    """A random graph with 1.5 edges a node. Coefficients are 0.3 to 0.9 in size, on standardised parents; discrete
    variables have three values, and tables drawn from a Dirichlet law."""
    rng = np.random.default_rng(seed)
    order = [int(node) for node in rng.permutation(size)]
    data = np.zeros((rows, size))
    arrows: Arrows = set()
    for place, node in enumerate(order):
        parents = [order[i] for i in np.flatnonzero(rng.random(place) < 3 / (size - 1))]
        arrows |= {(parent, node) for parent in parents}
        if noise == "discrete":
            chances = rng.dirichlet([0.7] * 3, 3 ** len(parents)).cumsum(axis=1)
            settings = (data[:, parents] @ 3 ** np.arange(len(parents))).astype(int)
            data[:, node] = (rng.random((rows, 1)) > chances[settings, :2]).sum(axis=1)
            continue
        weights = rng.uniform(0.3, 0.9, len(parents)) * rng.choice([-1, 1], len(parents))
        own = {"Gaussian": rng.normal, "uniform": rng.uniform, "Laplace": rng.laplace}[noise](size=rows)
        values = data[:, parents] @ weights + own / own.std()
        data[:, node] = (values - values.mean()) / values.std()
    return data, arrows


def edges_in(answer: str) -> Arrows:
    found = json.loads(answer)
    pairs = found["directed"] + found["undirected"] + [pair[::-1] for pair in found["undirected"]]
    return {(int(a[1:]), int(b[1:])) for a, b in pairs}


def class_of(arrows: Arrows) -> Arrows:
    with tempfile.NamedTemporaryFile("w") as file:
        Path(file.name).write_text("".join(f"V{a} -> V{b}\n" for a, b in arrows))
        return edges_in(run([DOCALC, "graph", "equivalence", file.name, "--format", "json"]).output)


def ours(method: str, data: Any) -> tuple[Arrows, Run]:
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        header = ",".join(f"V{i}" for i in range(data.shape[1]))
        np.savetxt(file.name, data, fmt="%.7g", delimiter=",", header=header, comments="")
        done = run([DOCALC, "discover", "--data", file.name, "--method", method, "--format", "json"])
    return edges_in(done.output), done


def peer(method: str) -> Callable[[Any], Arrows]:
    def found_in(name: str, member: str) -> Any:
        return getattr(importlib.import_module(f"causallearn.search.{name}"), member)

    def is_discrete(data: Any) -> bool:
        return bool((data == data.round()).all())

    def marked(matrix: Any) -> Arrows:
        """A tail is -1 and a head 1. Two heads count as an undirected edge."""
        return {(int(a), int(b)) for a, b in np.argwhere((matrix == -1) | ((matrix == 1) & (matrix.T == 1)))}

    def pair(p_values: tuple[float, float]) -> Arrows:
        fits = {arrow for arrow, p_value in zip([(0, 1), (1, 0)], p_values, strict=True) if p_value > 0.05}
        return fits or {(0, 1), (1, 0)}

    pc, ges = found_in("ConstraintBased.PC", "pc"), found_in("ScoreBased.GES", "ges")
    lingam, anm = found_in("FCMBased.lingam", "DirectLiNGAM"), found_in("FCMBased.ANM.ANM", "ANM")
    methods: dict[str, Callable[[Any], Arrows]] = {
        "pc": lambda x: marked(pc(x, ALPHA, "gsq" if is_discrete(x) else "fisherz", show_progress=False).G.graph),
        "ges": lambda x: marked(ges(x, "local_score_BDeu" if is_discrete(x) else "local_score_BIC")["G"].graph),
        "lingam": lambda x: {(int(a), int(b)) for b, a in np.argwhere(lingam().fit(x).adjacency_matrix_)},
        "anm": lambda x: pair(anm().cause_or_effect(x[:, :1], x[:, 1:])),
    }
    return methods[method]


def distance(a: Arrows, b: Arrows) -> int:
    """The structural Hamming distance: the pairs whose edges differ."""
    return len({frozenset(arrow) for arrow in a ^ b})


def compared(method: str, noise: str, size: int, rows: int, seeds: int, with_peer: bool = HAS_PEER) -> list[object]:
    errors, times, peer_errors, peer_times, memory = [], [], [], [], 0.0
    for seed in range(seeds):
        data, arrows = simulated(seed, size, rows, noise)
        truth = arrows if method == "lingam" else class_of(arrows)
        found, done = ours(method, data)
        errors.append(distance(found, truth))
        times.append(done.cpu_seconds)
        memory = max(memory, done.peak_megabytes)
        if with_peer:
            learn, start = peer(method), time.process_time()
            peer_errors.append(distance(learn(data), truth))
            peer_times.append(time.process_time() - start)
    mean = statistics.mean
    own = [
        method,
        f"{noise}, {size:,} x {rows:,}",
        seeds,
        f"{duration(mean(times))}, {memory:.0f} MB",
        f"{mean(errors):.1f}",
    ]
    if not with_peer:
        return [*own, "-", "-"]
    return [*own, f"{duration(mean(peer_times))} ({sum(peer_times) / sum(times):.0f}x)", f"{mean(peer_errors):.1f}"]


def pairs(count: int = 40, rows: int = 300) -> Iterator[list[object]]:
    shapes = [lambda x: x**3, lambda x: np.tanh(2 * x), lambda x: x + np.sin(2 * x), np.exp, lambda x: x]
    cases = []
    for seed in range(count):
        rng = np.random.default_rng(seed)
        cause = rng.uniform(-2, 2, rows)
        signal = shapes[seed % len(shapes)](cause)
        effect = signal / signal.std() + rng.uniform(0.3, 1) * rng.uniform(-1.7, 1.7, rows)
        cases.append(np.column_stack([cause / cause.std(), (effect - effect.mean()) / effect.std()]))
    learners = {"docalc": lambda data: ours("anm", data)[0]} | ({"causal-learn": peer("anm")} if HAS_PEER else {})
    for name, learn in learners.items():
        found = [learn(data) for data in cases]
        right, wrong = found.count({(0, 1)}), found.count({(1, 0)})
        yield [name, right, wrong, count - right - wrong]


def sachs(path: str) -> Iterator[list[object]]:
    names = Path(path).read_text().split("\n", 1)[0].lower().split(",")
    data = np.loadtxt(path, delimiter=",", skiprows=1)
    truth = {(names.index(a), names.index(b)) for a, b in (edge.split(">") for edge in SACHS.split())}

    def score(found: Arrows) -> str:
        links = {frozenset(arrow) for arrow in found}
        return f"{distance(found, truth)} ({len(links & {frozenset(arrow) for arrow in truth})} of {len(links)})"

    for method in ("pc", "ges", "lingam"):
        yield [method, score(ours(method, data)[0]), score(peer(method)(data)) if HAS_PEER else "-"]
    orders = [np.random.default_rng(seed).permutation(len(names)) for seed in range(20)]

    def over_orders(learn: Callable[[Any], Arrows]) -> str:
        errors = [distance({(order[a], order[b]) for a, b in learn(data[:, order])}, truth) for order in orders]
        return f"{min(errors)} to {max(errors)}, mean {statistics.mean(errors):.1f}"

    own = over_orders(lambda x: ours("pc", x)[0])
    yield ["pc, 20 orders of the columns", own, over_orders(peer("pc")) if HAS_PEER else "-"]


def main(parts: list[str]) -> None:
    header = ["Method", "Noise, variables x rows", "Graphs", "docalc", "Wrong edges", "causal-learn", "Wrong edges"]
    runs = {
        "speed": [
            ("pc", "Gaussian", 50, 5000, 3),
            ("ges", "Gaussian", 20, 5000, 3),
            ("lingam", "uniform", 20, 5000, 3),
        ],
        "accuracy": [
            ("pc", "Gaussian", 15, 1000, 20),
            ("pc", "discrete", 10, 2000, 20),
            ("ges", "Gaussian", 10, 1000, 20),
            ("ges", "discrete", 6, 1000, 5),
            ("lingam", "uniform", 10, 1000, 20),
            ("lingam", "Laplace", 10, 1000, 20),
        ],
    }
    for part in parts:
        if part in runs:
            table(header, (compared(*each) for each in runs[part]))
        elif part == "scale":
            large = [
                ("pc", "Gaussian", 1000),
                ("ges", "Gaussian", 1000),
                ("lingam", "uniform", 100),
                ("pc", "discrete", 200),
            ]
            table(header, (compared(method, noise, size, 5000, 1, False) for method, noise, size in large))
        else:
            table(["Method", "docalc", "causal-learn"], sachs(part))
        if part == "accuracy":
            table(["anm", "Right", "Wrong", "Undecided"], pairs())


if __name__ == "__main__":
    main(sys.argv[1:] or ["speed"])
