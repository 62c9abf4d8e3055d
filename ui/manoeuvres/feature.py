"""Joins it to the window."""

from ui.feature import Feature


class Manoeuvres(Feature):
    pass
