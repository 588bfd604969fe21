"""Answers exact.py's queries in pyAgrum or pgmpy. It stands alone, as the peer may live in an older Python.

Arguments: the peer, a BIF file, and the queries as JSON. Prints [seconds, distribution] for each.
"""

from __future__ import annotations

import importlib
import json
import statistics
import sys
import time
from typing import Any


def pyagrum(path: str, query: dict[str, str], engine: str) -> dict[str, float]:
    gum = importlib.import_module("pyagrum")
    network = gum.loadBN(path)
    for parent in list(network.parents(query["x"])):
        network.eraseArc(parent, network.idFromName(query["x"]))
    network.cpt(query["x"]).fillWith(1).normalize()
    inference = getattr(gum, engine)(network)
    inference.setNumberOfThreads(1)
    inference.setEvidence({query["x"]: query["x_value"], query["w"]: query["w_value"]})
    inference.addTarget(query["y"])
    values = inference.posterior(query["y"]).tolist()
    return {label: values[i] for i, label in enumerate(network.variable(query["y"]).labels())}


def pgmpy(network: Any, query: dict[str, str]) -> dict[str, float]:
    inference = importlib.import_module("pgmpy.inference").VariableElimination(network.do([query["x"]]))
    evidence = {query["x"]: query["x_value"], query["w"]: query["w_value"]}
    table = inference.query([query["y"]], evidence, elimination_order="MinFill", show_progress=False)
    return {label: float(table.values[i]) for i, label in enumerate(table.state_names[query["y"]])}


def timed(repeats: int, work: Any, *arguments: object) -> tuple[float, Any]:
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work(*arguments)
        seconds.append(time.process_time() - start)
    return statistics.median(seconds), result


def main() -> None:
    peer, jobs = sys.argv[1], json.loads(sys.argv[2])
    answers: dict[str, Any] = {}
    for path, queries in jobs.items():
        try:
            if peer == "pyagrum":
                importlib.import_module("pyagrum")
                engines = ("LazyPropagation", "VariableElimination")
                answers[path] = [
                    min((timed(5, pyagrum, path, q, e) for e in engines), key=lambda t: t[0]) for q in queries
                ]
            else:
                reader = importlib.import_module("pgmpy.readwrite").BIFReader
                importlib.import_module("pgmpy.inference")
                start = time.process_time()
                network = reader(path, n_jobs=1).get_model()
                load = time.process_time() - start
                answers[path] = [
                    (load + seconds, table) for seconds, table in (timed(1, pgmpy, network, q) for q in queries)
                ]
        except ImportError:
            break
        except Exception as error:  # A peer that cannot read one network is still timed on the others.
            print(f"{peer} fails on {path}: {str(error)[:100]}", file=sys.stderr)
    print(json.dumps(answers))


if __name__ == "__main__":
    main()
