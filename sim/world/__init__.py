"""What stands on the ground and is hit, and the clock that times a lap."""
