"""The assists that trim a car's actuators, and its hub motors with their controls."""
