"""What runs in real time: the simulation thread, the keyboard and the audio stream."""
