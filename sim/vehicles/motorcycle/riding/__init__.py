"""What works a motorcycle's controls: the riders, the autopilot and the assists."""
