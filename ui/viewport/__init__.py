"""The picture of the vehicle and its forces."""
