"""One made-up study, and the jobs whose answers must not depend on where its data are kept."""

import csv
import io
import json
import math
import random
import sys

from program import ROOT, ProgramTest

sys.path.insert(0, str(ROOT / "bench"))  # For the module `servers`.

GRAPH = "dag { {Region Age} -> {X Y Gain}  X -> {Y Gain}  Offer -> X }"
TYPES = {
    "Region": "VARCHAR",
    "Age": "DOUBLE PRECISION",
    "Offer": "INTEGER",
    "X": "INTEGER",
    "Y": "BOOLEAN",
    "Gain": "DOUBLE PRECISION",
    "Share": "DOUBLE PRECISION",
    "Times": "BIGINT",
}
COLUMNS = ", ".join(f"{name} {kind}" for name, kind in TYPES.items())
REGIONS = ["north", "l'Aquila", 'a "far", cold isle', "Köln"]

DISCRETE = "dag { Region -> {X Y}  X -> Y }"
INSTRUMENT = "dag { Offer -> X -> Y  X <-> Y }"
FROM_COUNTS = [
    ("eval", DISCRETE, "--query", "P(Y | do(X))"),
    ("eval", DISCRETE, "--query", "ATE(X, Y)", "--weight", "Share"),
    ("eval", DISCRETE, "--query", "ATE(X, Y)", "--weight", "Times", "--na", "north"),
    ("eval", GRAPH, "--query", "ATE(X, Y)", "--cut", "Age=40,55.5"),
    ("bounds", INSTRUMENT, "--query", "ATE(X, Y)", "--bootstrap", "20", "--weight", "Times"),
    ("estimate", DISCRETE, "--query", "ATE(X, Y)"),
]
FROM_MOMENTS = [
    ("graph test", "dag { Region -> X -> Y  Offer -> X  Age -> Gain }"),
    ("graph test", "dag { Region -> X -> Y  Offer -> X  Age -> Gain }", "--complete-cases"),
    ("discover", None, "--ignore", "Times"),
    ("discover", None, "--ignore", "Times", "--method", "ges"),
]
FROM_ROWS = [("estimate", GRAPH, "--query", "ATE(X, Gain)")]


def study_rows(count=600, seed=1):
    draw = random.Random(seed)
    for _ in range(count):
        region, age, offer = draw.randrange(len(REGIONS)), round(draw.gauss(50, 9), 3), draw.randrange(2)
        x = int(draw.random() < 0.15 + 0.1 * region + 0.25 * offer + 0.1 * (age > 50))
        y = draw.random() < 0.2 + 0.3 * x + 0.08 * region
        gain = None if draw.random() < 0.05 else round(2 * x + age / 10 + region + draw.gauss(0, 1), 3)
        share = draw.choice([0, 1, 0.1, 0.00012345678901234567, draw.random()])
        yield [None if draw.random() < 0.03 else REGIONS[region], age, offer, x, y, gain, share, draw.randrange(1, 5)]


def as_csv(rows, header=TYPES):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def leaves(value, path=()):
    """All that the JSON says, but for the name of the data. PostgreSQL folds the names of columns to lower case."""
    if isinstance(value, dict | list):
        for key, own in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(own, (*path, str(key).lower())) if key != "name" else []
    else:
        yield path, value.lower() if isinstance(value, str) else value


class StudyTest(ProgramTest):
    maxDiff = None

    def setUp(self):
        super().setUp()
        self.write("study.csv", as_csv(study_rows()))

    def run_job(self, job, *data, code=0):
        command, graph, *options = job
        files = [self.write("graph.causal", graph)] if graph else []
        return self.run_docalc(*command.split(), *files, *options, "--data", *data, "--format", "json", code=code)

    def assert_same_answers(self, *data, jobs=FROM_COUNTS + FROM_MOMENTS + FROM_ROWS, like="study.csv"):
        for job in jobs:
            with self.subTest(data=data, job=job):
                found, wanted = (dict(leaves(json.loads(self.run_job(job, *one).stdout))) for one in (data, [like]))
                # Sums of products are rounded in another order. All else is the same to the last digit.
                for path, value in wanted.items() if job[0] in ("graph test", "discover") else []:
                    if isinstance(value, float) and math.isclose(found.get(path, 0), value, rel_tol=1e-7, abs_tol=1e-8):
                        found[path] = value
                self.assertEqual(found, wanted)

    def refusal(self, *data, job=FROM_COUNTS[0]):
        done = self.run_job(job, *data, code=2)
        self.assertEqual(done.stdout, "")
        return done.stderr
