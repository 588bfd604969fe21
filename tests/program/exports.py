"""Inputs that the tests of all export formats share."""

import random

from program import ROOT

EXAMPLES = [ROOT / "examples" / f"{name}.causal" for name in ("smoking", "napkin", "statins", "instrument")]
FRONT_DOOR = "dag { X -> M -> Y  X <-> Y } query P(Y | do(X))"

# Each would do something in LaTeX, HTML, SVG, DOT or Markdown if it were not kept as text.
HOSTILE = [
    r"\input{nowhere}",
    r"\end{align*} 100% & #1",
    "$x^2_i$ ~ a--b",
    "}{",
    "<script>document.title='ran'</script>",
    "&amp; \" ' ]]>",
    "**bold** [link](x) `code` |",
    "blood_pressure",
]
FOREIGN = ["Größe", "βeta₁", "курение", "吸烟"]


def quoted(name):
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def problems_about(names):
    """Each name as a confounder, as a value and as an end of an effect that is not identifiable."""
    return [
        f"dag {{ {name} -> X -> Y  {name} -> Y  {name} -> W  {name} <-> W }}\n"
        f"query P(Y | do(X={name}))\nquery P(W | do({name}))\n"
        for name in map(quoted, names)
    ]


def random_problem(seed, size):
    """An effect in a random graph, with few enough hidden causes that most have a long proof."""
    draw = random.Random(seed)
    edges = [f"V{a} -> V{b}" for b in range(1, size) for a in draw.sample(range(b), min(b, draw.randint(1, 4)))]
    edges += ["V{} <-> V{}".format(*draw.sample(range(size), 2)) for _ in range(size // 2)]
    nodes = [f"V{node}" for node in draw.sample(range(size - 2), 5)]
    given = f", {nodes[3]}, {nodes[4]}" if seed % 3 == 0 else ""
    return f"dag {{ {'  '.join(edges)} }} query P(V{size - 1}, V{size - 2} | do({', '.join(nodes[:3])}){given})"
