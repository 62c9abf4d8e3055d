"""ASAM MDF4."""
