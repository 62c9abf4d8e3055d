"""The parts of a `.run` file: its zip container, its numbers, its presets and its states."""
