"""A do-calculus engine that proves its answers.

>>> import docalc
>>> docalc.derive("dag { Z -> X -> Y  Z -> Y }", "P(Y | do(X))").formula
'sum_{Z} P(Y | X, Z) P(Z)'

Each command of the ``docalc`` program is a function here, and each verb of ``docalc graph`` one in `docalc.graph`.
"""

from . import graph
from ._core import version as __version__
from ._errors import Error, InputError, Undecided
from ._graphs import dag
from ._jobs import bounds, check, check_files, derive, discover, estimate, eval, simulate
from ._results import Bounds, Check, Derivation, Estimate, Evaluation, Record, Result, Sample

__all__ = [
    "Bounds",
    "Check",
    "Derivation",
    "Error",
    "Estimate",
    "Evaluation",
    "InputError",
    "Record",
    "Result",
    "Sample",
    "Undecided",
    "__version__",
    "bounds",
    "check",
    "check_files",
    "dag",
    "derive",
    "discover",
    "estimate",
    "eval",
    "graph",
    "simulate",
]
