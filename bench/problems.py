"""Seeded random identification problems."""

import random
from dataclasses import dataclass, field

Edges = list[tuple[str, str]]


@dataclass
class Problem:
    nodes: list[str]
    directed: Edges
    bidirected: Edges
    outcomes: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    given: list[str] = field(default_factory=list)
    known: list[str] = field(default_factory=list)

    def query(self) -> str:
        return term(self.outcomes, self.actions, self.given)

    def edges(self) -> list[str]:
        return [f"{a} -> {b}" for a, b in self.directed] + [f"{a} <-> {b}" for a, b in self.bidirected]

    def text(self) -> str:
        graph = "\n  ".join(["dag {", *self.nodes, *self.edges()])
        return "\n".join([graph, "}", *(f"known {known}" for known in self.known), f"query {self.query()}", ""])


def term(outcomes: list[str], actions: list[str], given: list[str]) -> str:
    conditions = ([f"do({', '.join(actions)})"] if actions else []) + given
    return f"P({', '.join(outcomes)}{' | ' + ', '.join(conditions) if conditions else ''})"


def random_problem(rng: random.Random, size: int, conditional: bool = False) -> Problem:
    """Each node has one to three parents among the 3, 6 or 12 before it, and there are 0.2 to 0.9 bidirected
    edges a node, twice as long. One to three treatments are drawn from the ancestors of the last node."""
    order = rng.sample([f"V{number}" for number in range(size)], size)
    span = rng.choice((3, 6, 12))

    def edge_into(place: int, longest: int) -> tuple[str, str]:
        return order[place - rng.randint(1, min(place, longest))], order[place]

    arrows = [edge_into(place, span) for place in range(1, size) for _ in range(rng.randint(1, 3))]
    confounded = [edge_into(rng.randrange(1, size), 2 * span) for _ in range(int(size * rng.uniform(0.2, 0.9)) or 1)]
    outcomes = {order[-1], rng.choice(order) if rng.random() < 0.25 else order[-1]}
    ancestors = set(outcomes)
    for parent, child in reversed(arrows):
        if child in ancestors:
            ancestors.add(parent)
    causes = sorted(ancestors - outcomes)
    if not causes:
        return random_problem(rng, size, conditional)
    actions = rng.sample(causes, min(len(causes), rng.choice((1, 1, 2, 3))))
    others = sorted(set(order) - outcomes - set(actions))
    given = rng.sample(others, min(len(others), rng.randint(1, 2) if conditional else 0))
    return Problem(sorted(order), sorted(set(arrows)), sorted(set(confounded)), sorted(outcomes), actions, given)


def with_partial_sources(rng: random.Random, problem: Problem) -> Problem:
    """Five distributions, in each of which a variable is an outcome, an action, a condition or absent."""
    while len(problem.known) < 5:
        roles = rng.choices("yxw-", weights=(9, 2, 2, 3), k=len(problem.nodes))
        parts = [[node for node, own in zip(problem.nodes, roles, strict=True) if own == role] for role in "yxw"]
        if parts[0]:
            problem.known.append(term(*parts))
    return problem


def with_experiments(rng: random.Random, problem: Problem) -> Problem:
    """The joint, an experiment on one treatment, and one on two other variables."""
    experiments: list[list[str]] = [[], problem.actions[:1], rng.sample(problem.nodes, 2)]
    for actions in experiments:
        problem.known.append(term([node for node in problem.nodes if node not in actions], actions, []))
    return problem
