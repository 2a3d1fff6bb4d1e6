"""Questions about a table or its axes: what goes with what, and how many dimensions there are.

Each file stands alone. correlation.py is the simplest.
"""
