"""Runs the identification tools that are installed. Each gives (processor seconds, terms of its formula or
None if it finds none), and None for a problem on which it fails."""

import importlib
import importlib.util
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from problems import Problem

Result = tuple[float, int | None] | None


def y0(problem: Problem) -> Callable[[], int | None]:
    variable = importlib.import_module("y0.dsl").Variable
    identify = importlib.import_module("y0.algorithm.identify").identify_outcomes
    graph = importlib.import_module("y0.graph").NxMixedGraph.from_str_edges(
        nodes=problem.nodes, directed=problem.directed, undirected=problem.bidirected
    )
    actions, outcomes, given = ({*map(variable, part)} for part in (problem.actions, problem.outcomes, problem.given))

    def run() -> int | None:
        formula = identify(graph, actions, outcomes, given or None)
        return None if formula is None else formula.to_text().count("P(")

    return run


def pyagrum(problem: Problem) -> Callable[[], int | None]:
    causal = importlib.import_module("pyagrum.causal")
    network = importlib.import_module("pyagrum").BayesNet()
    for node in problem.nodes:
        network.add(node, 2)
    network.addArcs(problem.directed)
    model = causal.CausalModel(network, [(f"U{i}", list(edge)) for i, edge in enumerate(problem.bidirected)], True)

    def run() -> int | None:
        try:
            formula = causal.doCalculusWithObservation(model, {*problem.outcomes}, {*problem.actions}, {*problem.given})
        except causal.HedgeException:
            return None
        return int(formula.root.toLatex().count("P\\left("))

    return run


def in_python(peer: Callable[[Problem], Callable[[], int | None]], problems: list[Problem]) -> list[Result]:
    """Building the peer's graph is not timed."""
    if importlib.util.find_spec(peer.__name__) is None:
        return [None] * len(problems)
    sys.setrecursionlimit(10_000)
    results: list[Result] = []
    for problem in problems:
        try:
            run = peer(problem)
            start = time.process_time()
            terms = run()
            results.append((time.process_time() - start, terms))
        except Exception:
            results.append(None)
    return results


def in_r(peer: str, problems: list[Problem]) -> list[Result]:
    """The peer is causaleffect, dosearch or dosearch-heuristic."""
    if shutil.which("Rscript") is None:
        return [None] * len(problems)
    rows = [asdict(problem) | {"query": problem.query(), "edges": problem.edges()} for problem in problems]
    script = Path(__file__).with_name("identify_peers.R")
    done = subprocess.run(["Rscript", script, peer], input=json.dumps(rows), capture_output=True, text=True)
    if done.returncode != 0:
        return [None] * len(problems)
    lines = [line.split() for line in done.stdout.splitlines()]
    return [
        None if terms == "failed" else (float(took), None if terms == "no" else int(terms)) for took, terms in lines
    ]
