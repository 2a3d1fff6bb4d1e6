"""The report: one page that writes up a table, as a colleague would.

choosing.py picks the rows and columns, and study.py shuffles them. axes.py, rows.py and curves.py decide what beats
those shuffled copies, and findings.py gathers their answers. summary.py tells them, sections.py shows the
evidence, and writing.py puts the page together.
"""
