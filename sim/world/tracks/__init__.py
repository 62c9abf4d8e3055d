"""Race tracks: their centre lines, edges and faults."""
