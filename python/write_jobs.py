"""Writes a typed function for each job in the engine's table. The build runs it with the package's folder."""

import importlib
import sys
import textwrap
from pathlib import Path
from typing import Any

TYPES = {
    "flag": "bool",
    "count": "int",
    "number": "float",
    "word": "str",
    "words": "Words",
    "lines": "str | tuple[int, int]",
    "text": "Text | Result",
    "path": "Text",
    "paths": "Text | Iterable[Text]",
    "data": "Data",
    "data_sets": "Data | Sequence[Data]",
}

START = '''"""{title} Each keyword is the option of that name, and None leaves its default in place."""

from collections.abc import Iterable, Sequence

from ._call import Text, Words, run
from ._data import Data
from ._graphs import Graph
from ._results import {classes}

__all__ = {names}
'''

FUNCTION = '''

def {function}(
    {parameters},
) -> {result}:
    """{summary}.

{descriptions}
    """
    return {result}(run("{name}", locals()))
'''


def declaration(parameter: Any) -> str:
    kind = "words" if parameter.kind == "word" and "," in parameter.value else parameter.kind
    typed = f"{parameter.name}: {'Graph' if parameter.name == 'graph' else TYPES[kind]}"
    if parameter.required:
        return typed
    return f"{typed} = False" if kind == "flag" else f"{typed} | None = None"


def description(parameter: Any) -> str:
    example = f" ({parameter.value})" if set(parameter.value) & set("|=<>") else ""
    text = f"{parameter.name}{example}: {parameter.description}."
    return textwrap.fill(text, 110, initial_indent=" " * 4, subsequent_indent=" " * 8)


def function(job: Any) -> str:
    rest = {parameter.name: parameter for parameter in job.parameters}
    leading = [rest.pop(name) for name in job.leading]
    parameters = [*map(declaration, leading), *(["*"] if rest else []), *map(declaration, rest.values())]
    return FUNCTION.format(
        function=job.name.split()[-1],
        name=job.name,
        parameters=",\n    ".join(parameters),
        result=job.result,
        summary=job.summary,
        descriptions="\n".join(map(description, [*leading, *rest.values()])),
    )


def write_module(path: Path, title: str, jobs: list[Any]) -> None:
    classes = sorted({"Result", *(job.result for job in jobs)})
    names = [*classes, *(job.name.split()[-1] for job in jobs)]
    start = START.format(title=title, classes=", ".join(classes), names=names)
    path.unlink(missing_ok=True)  # Its neighbours are links into the source, and none may be written through.
    path.write_text(start + "".join(map(function, jobs)), encoding="utf-8")


def main(package: Path) -> None:
    sys.path.insert(0, str(package))
    jobs = importlib.import_module("_core").jobs()
    verbs = [job for job in jobs if job.name.startswith("graph ")]
    write_module(package / "_jobs.py", "The program's commands.", [job for job in jobs if job not in verbs])
    write_module(package / "graph.py", "The verbs of ``docalc graph``.", verbs)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
