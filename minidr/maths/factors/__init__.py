"""Factor analysis: hidden traits behind the columns' correlations.

Read reliability.py, goodness.py and efa.py, then rotations.py and cfa.py. Then, as you need them:
polychoric.py for ratings, fiml.py for gaps, robust.py for columns that are not normal, and omega.py.
"""
