"""Joins it to the window."""

from ui.feature import Feature


class Bench(Feature):
    pass
