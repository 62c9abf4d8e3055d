"""Shipped vehicles and maps, and the code that reads, checks and writes users' files."""
