"""A car's corners, and what links, bushes and chassis add to wheels that only slide."""
