"""Charts and sums made from the channels of a run."""
