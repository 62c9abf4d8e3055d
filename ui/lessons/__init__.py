"""Lessons and presenting."""
