"""The checker for the course's exercises: `check(function)`. To mark files, run `python -m minidr.exercises`.

`pca.py`, `applications.py`, `categories.py`, `theorems.py` and `networks.py` declare the exercises, in the forms that
`exercise.py` sets out. `running.py` calls a student's function, `judging.py` finds what is wrong, and `checker.py`
says so. `marking.py` checks all the functions in one file, and `__main__.py` does that for a class.
"""

# isort: off
from . import pca, applications, categories, theorems, networks  # noqa: F401 (declares them in the course's order)
from .checker import check

__all__ = ["check"]
