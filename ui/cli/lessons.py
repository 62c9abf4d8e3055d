"""Lessons without the window."""
