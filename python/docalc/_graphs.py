"""Turns edge lists and networkx graphs into dagitty text."""

import os
from collections.abc import Iterable, Mapping, Set
from typing import Any, Protocol, TypeAlias

from ._results import Result

ROLES = ("exposure", "outcome", "adjusted", "latent", "transport", "selection")
LINKS = ("->", "<-", "<->", "--")


class NetworkxGraph(Protocol):
    def is_directed(self) -> bool: ...


Edges: TypeAlias = Iterable[tuple[Any, ...] | list[Any]]
Graph: TypeAlias = str | os.PathLike[str] | Edges | NetworkxGraph | Result


def quoted(name: object) -> str:
    return '"' + str(name).replace("\\", "\\\\").replace('"', '\\"') + '"'


def edge_line(edge: Any, plain: str) -> str:
    parts = list(edge) if isinstance(edge, Iterable) and not isinstance(edge, str | bytes | Set) else []
    if len(parts) == 3 and isinstance(parts[2], Mapping):
        a, b, attributes = parts
        parts = [a, "<->" if attributes.get("bidirected") or attributes.get("dir") == "both" else plain, b]
    elif len(parts) == 2:
        parts.insert(1, plain)
    if len(parts) != 3 or parts[1] not in LINKS:
        raise TypeError(f"an edge is (cause, effect) or (a, '<->', b), not {edge!r}")
    return f"{quoted(parts[0])} {parts[1]} {quoted(parts[2])}"


def node_line(node: object, attributes: Mapping[str, Any]) -> str:
    marks = [role for role in ROLES if attributes.get(role)]
    if attributes.get("observed") in ("no", False):
        marks.append("latent")
    position = attributes.get("pos")
    if position is not None and not isinstance(position, str):  # y grows upwards in networkx, and downwards here.
        marks.append(f'pos="{float(position[0]):f},{-float(position[1]):f}"')
    return quoted(node) + (f" [{', '.join(marks)}]" if marks else "")


def dag(edges: Edges | NetworkxGraph, bidirected: Edges = (), *, nodes: Iterable[object] = ()) -> str:
    """A graph as the text of a query file, to which you can add statements such as ``known P(X, Z)``.

    `edges` holds pairs ``(cause, effect)`` and triples ``(a, "<->", b)``, or it is a networkx graph. There, an edge
    with ``bidirected=True`` is a hidden common cause, and a node may have ``pos``, DoWhy's ``observed="no"``, and
    ``latent``, ``exposure``, ``outcome``, ``adjusted``, ``transport`` or ``selection`` set to True.
    `bidirected` holds more pairs with a hidden common cause, and `nodes` those without any edge.
    """
    source: Any = edges
    lines = [quoted(node) for node in nodes]
    if hasattr(source, "is_directed"):
        if len(set(map(str, source.nodes))) < len(source.nodes):
            raise ValueError("two nodes of the graph have the same name when they are written as text")
        lines += [node_line(*node) for node in source.nodes(data=True)]
        lines += [edge_line(edge, "->" if source.is_directed() else "--") for edge in source.edges(data=True)]
    else:
        lines += [edge_line(edge, "->") for edge in source]
    lines += [edge_line(edge, "<->") for edge in bidirected]
    return "dag {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"
