"""Manoeuvres and sweeps."""
