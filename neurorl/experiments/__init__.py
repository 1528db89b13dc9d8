"""The gallery: a file for each figure, whose docstring gives its question and then its source.

Each has `run(effort)`, which returns tidy tables, and `claims(data)` and `draw(data)`, which see only those.
"""
