"""Factor analysis: hidden traits behind the columns' correlations.

Read reliability.py, goodness.py and efa.py, then rotations.py and cfa.py.
"""
