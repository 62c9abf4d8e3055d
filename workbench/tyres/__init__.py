"""Studying a tyre: its curves, their handles, and fits to measured points."""
