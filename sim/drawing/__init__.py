"""Triangle meshes with which a vehicle kind describes its looks."""
