"""Joins it to the window."""

from ui.feature import Feature


class Lessons(Feature):
    pass
