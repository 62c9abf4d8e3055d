"""Our results beside closed forms and published ones."""
