"""What a person touches: the window, the command line, the live thread and the speaker."""
