"""Converting run files."""
