"""Sound synthesis."""
