"""Reading, separation and adjustment sets against dagitty and CIfly: graph.py [SIZE...]

dagitty is found if `node` can require("dagitty"), and CIfly if `ciflypy` can be imported.
"""

import importlib
import importlib.util
import json
import random
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import BUILD, DOCALC, ROOT, cpu_seconds, duration, run, table

PEER_SECONDS = 15
Claim = tuple[int, int, list[int]]


@dataclass
class Case:
    size: int
    arrows: list[tuple[int, int]]
    exposure: int
    outcome: int
    claims: list[Claim]


def case_of(size: int, shape: str) -> Case:
    """Each node has one to three parents: among the 12 before it (deep), or among all before it (wide). Half the
    claims are given a random twentieth of the nodes; the others hold, as they are given the later node's parents."""
    rng = random.Random(size)
    span = 12 if shape == "deep" else size
    parents = [
        sorted({i - rng.randint(1, min(i, span)) for _ in range(rng.randint(1, 3) * (i > 0))}) for i in range(size)
    ]
    exposure = size - 1
    while parents[exposure] and exposure > size // 2:
        exposure = parents[exposure][-1]
    claims: list[Claim] = []
    while len(claims) < 6:
        a, b = sorted(rng.sample(range(size), 2))
        given = rng.sample(range(size), size // 20) if len(claims) % 2 else parents[b]
        if a not in given and b not in given:
            claims.append((a, b, given))
    number = random.Random(1).sample(range(size), size)  # So that no tool is handed the causal order.
    arrows = [(number[parent], number[child]) for child in range(size) for parent in parents[child]]
    claims = [(number[a], number[b], [number[node] for node in given]) for a, b, given in claims]
    return Case(size, arrows, number[exposure], number[size - 1], claims)


def write(case: Case, folder: Path) -> None:
    names = [f"V{number}" for number in range(case.size)]
    roles = {case.exposure: " [exposure]", case.outcome: " [outcome]"}
    lines = [names[node] + roles.get(node, "") for node in random.Random(1).sample(range(case.size), case.size)]
    lines += [f"{names[a]} -> {names[b]}" for a, b in case.arrows]
    (folder / "graph").write_text("\n".join(["dag {", *lines, "}"]))
    claims = [[[names[node] for node in nodes] for nodes in ([a], [b], given)] for a, b, given in case.claims]
    (folder / "claims.json").write_text(json.dumps(claims))
    (folder / "claims").write_text("".join(f"{a[0]} _||_ {b[0]} | {', '.join(given)}\n" for a, b, given in claims))


def dagitty(folder: Path, verdicts: str) -> list[float]:
    """The times that it finishes within its allowance."""
    if not shutil.which("node"):
        return []
    words = subprocess.run(
        ["node", ROOT / "bench" / "graph_peer.js", folder / "graph", folder / "claims.json"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (PEER_SECONDS, PEER_SECONDS)),
    ).stdout.split()
    if len(words) > 2 and words.pop(2) != verdicts:
        sys.exit("dagitty gives other verdicts")
    return [float(word) for word in words]


def cifly(case: Case, verdicts: str) -> list[float]:
    if not importlib.util.find_spec("ciflypy"):
        return []
    peer = importlib.import_module("ciflypy")
    rules = (
        "EDGES --> <--\nSETS X, Z\nSTART <-- AT X\nOUTPUT ...\n--> | <-- | current in Z\n... | ... | current not in Z"
    )
    rule_table = peer.Ruletable(rules, table_as_string=True)
    graph = peer.Graph({"-->": case.arrows}, rule_table)
    sets = [peer.Sets({"X": [a], "Z": given}, rule_table) for a, _, given in case.claims]
    reached = [peer.reach(graph, each, rule_table) for each in sets]
    if "".join(str(int(b not in nodes)) for (_, b, _), nodes in zip(case.claims, reached, strict=True)) != verdicts:
        sys.exit("CIfly gives other verdicts")
    repeats = max(1, 100_000 // case.size)
    return [cpu_seconds(lambda: [len(peer.reach(graph, each, rule_table)) for each in sets * repeats]) / repeats]


def rows(sizes: list[int]) -> Iterator[list[object]]:
    for shape in ("deep", "wide"):
        for size in sizes:
            case = case_of(size, shape)
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                write(case, folder)
                *words, verdicts = run(
                    [BUILD / "bench" / "graph_bench", folder / "graph", folder / "claims"]
                ).output.split()
                peer = dagitty(folder, verdicts)
                whole = run([DOCALC, "graph", "adjust", folder / "graph", "--limit", 1])
            read, separate, first, optimal, smallest = map(float, words)

            def ratio(theirs: list[float], ours: float) -> str:
                return f"{theirs[0] / ours:,.{0 if theirs[0] > 10 * ours else 1}f}x" if theirs else "-"

            yield [
                f"{shape}, {size:,}",
                *(duration(read), ratio(peer[:1], read)),
                *(duration(separate / len(case.claims)), ratio(peer[1:2], separate)),
                ratio(cifly(case, verdicts), separate),
                *(duration(first), ratio(peer[2:], first)),
                *(duration(optimal), duration(smallest)),
                f"{duration(whole.cpu_seconds)}, {whole.peak_megabytes:.0f} MB",
            ]


if __name__ == "__main__":
    header = "Graph|Read|dagitty|Separation|dagitty|CIfly|First minimal set|dagitty|Optimal|Smallest|Whole `adjust`"
    table(header.split("|"), rows([int(word) for word in sys.argv[1:]] or [100, 1000, 10_000]))
