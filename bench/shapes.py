"""Query files of awkward shapes. Each function takes the size that it grows with."""

import random
from collections.abc import Iterable


def names(stem: str, count: int) -> list[str]:
    return [f"{stem}{i}" for i in range(count)]


def query_file(edges: Iterable[str], query: str = "P(Y | do(X))") -> str:
    return "dag {\n" + "\n".join(edges) + f"\n}}\nquery {query}\n"


def chain(length: int) -> str:
    """A front door at the end of a long corridor."""
    return query_file([" -> ".join(["X", *names("M", length), "Y"]), "X <-> Y"])


def confounders(count: int) -> str:
    return query_file(["X -> Y", *(f"{name} -> {{X Y}}" for name in names("Z", count))])


def mediators(count: int) -> str:
    """A front door that needs every one of many mediators."""
    return query_file(["X <-> Y", *(f"X -> {name} -> Y" for name in names("M", count))])


def one_district(count: int) -> str:
    causes = names("Z", count)
    return query_file(["X -> M -> Y", " <-> ".join(["X", *causes, "Y"]), *(f"{name} -> Y" for name in causes)])


def dense(edges: int) -> str:
    """Half of all possible arrows, with the treatment in the middle."""
    rng = random.Random(1)
    order = names("V", int((4 * edges) ** 0.5))
    order[len(order) // 2], order[-1] = "X", "Y"
    return query_file(
        ["X -> Y", *(f"{a} -> {b}" for i, a in enumerate(order) for b in order[i + 1 :] if rng.random() < 0.5)]
    )


def layered(depth: int) -> str:
    """Layers of ten, each joined to all of the next, between a confounded treatment and outcome."""
    layers = ["{" + " ".join(names(f"L{level}_", 10)) + "}" for level in range(depth)]
    return query_file([" -> ".join(["X", *layers, "Y"]), "X <-> Y"])


def treatments(count: int) -> str:
    """Each treatment affects the covariate that the next one is chosen by."""
    edges = (f"L{i} -> A{i} -> {{Y L{i + 1}}}  L{i} -> Y" for i in range(count))
    return query_file(edges, f"P(Y | do({', '.join(names('A', count))}))")


def napkins(depth: int) -> str:
    """Napkins inside napkins: written out, the formula doubles with each."""
    spine = ["X", *names("Z", depth)]
    edges = (f"W{i} -> {spine[i + 1]} -> {spine[i]}  W{i} <-> {{{spine[i]} Y}}" for i in range(depth))
    return query_file(["X -> Y", " <-> ".join(names("W", depth)), *edges])


def treated(count: int) -> str:
    """The effect on the treated, under many confounders."""
    return confounders(count).replace("P(Y | do(X))", "E[Y[X=0] | X=1]")


def hedge(length: int) -> str:
    path = ["X", *names("M", length), "Y"]
    return query_file([" -> ".join(path), " <-> ".join(path)])


USUAL_SIZES = [
    (chain, 10_000),
    (confounders, 500),
    (mediators, 500),
    (one_district, 500),
    (dense, 20_000),
    (layered, 100),
    (treatments, 50),
    (napkins, 4),
    (treated, 100),
    (hedge, 1000),
]
