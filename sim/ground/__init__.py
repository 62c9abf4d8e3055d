"""The ground: its shape, its surfaces, and what touches it."""
