"""The checker for the course's exercises: `check(function)`.

`pca.py`, `categories.py` and `networks.py` declare the exercises in the form that `exercise.py` sets out.
`running.py` calls a student's function, `judging.py` finds what is wrong, and `checker.py` says so.
"""

from . import categories, networks, pca  # noqa: F401 (importing a topic declares its exercises)
from .checker import check

__all__ = ["check"]
