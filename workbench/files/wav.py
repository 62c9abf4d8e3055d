"""A run as sound."""
