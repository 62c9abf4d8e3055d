"""Sound in the window."""
