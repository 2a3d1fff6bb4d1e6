"""The report: one page that writes up a table, as a colleague would.

findings.py puts questions to `minidr.analysis`. summary.py tells the answers, sections.py shows the evidence,
and page.py turns both into HTML.
"""
