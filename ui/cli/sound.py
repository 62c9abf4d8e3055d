"""Exporting sound."""
