"""The formulas of the identification tools that are installed, as they print them. A tool that finds none, or
fails, gives an empty one."""

import importlib
import importlib.util
import json
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from problems import Problem


def y0(problem: Problem) -> str:
    variable = importlib.import_module("y0.dsl").Variable
    graph = importlib.import_module("y0.graph").NxMixedGraph.from_str_edges(
        nodes=problem.nodes, directed=problem.directed, undirected=problem.bidirected
    )
    actions, outcomes, given = ({*map(variable, part)} for part in (problem.actions, problem.outcomes, problem.given))
    formula = importlib.import_module("y0.algorithm.identify").identify_outcomes(
        graph, actions, outcomes, given or None
    )
    return "" if formula is None else str(formula.to_y0())


def pyagrum(problem: Problem) -> str:
    causal = importlib.import_module("pyagrum.causal")
    network = importlib.import_module("pyagrum").BayesNet()
    for node in problem.nodes:
        network.add(node, 2)
    network.addArcs(problem.directed)
    model = causal.CausalModel(network, [(f"U{i}", list(edge)) for i, edge in enumerate(problem.bidirected)], True)
    formula = causal.doCalculusWithObservation(model, {*problem.outcomes}, {*problem.actions}, {*problem.given})
    return "$" + str(formula.toLatex()).split("=", 1)[1] + "$"


def _attempt(peer: Callable[[Problem], str], problem: Problem) -> str:
    try:
        return peer(problem)
    except Exception:
        return ""


def formulas(peer: str, problems: list[Problem]) -> list[str]:
    """Empty if the peer is not installed."""
    in_python = {"y0": y0, "pyagrum": pyagrum}
    if peer in in_python:
        return [_attempt(in_python[peer], p) for p in problems] if importlib.util.find_spec(peer) else []
    if shutil.which("Rscript") is None:
        return []
    rows = [asdict(problem) | {"query": problem.query(), "edges": problem.edges()} for problem in problems]
    script = Path(__file__).with_name("check_peers.R")
    done = subprocess.run(["Rscript", script, peer], input=json.dumps(rows), capture_output=True, text=True)
    return done.stdout.splitlines() if done.returncode == 0 else []
