"""What an energy residual is judged against."""

import numpy as np


def exchanged(run):
    return max(np.ptp(run[f"energy.{name}"]) for name in ("input", "lost", "kinetic", "potential"))
