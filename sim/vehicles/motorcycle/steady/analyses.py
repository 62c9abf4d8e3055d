"""What a motorcycle offers about its steady running."""

from sim.steady.analyses import Cornering, SteadyAnalyses
from sim.vehicles.motorcycle.riding.rider import tightest_turn
from sim.vehicles.motorcycle.steady.limits import grip_limits
from sim.vehicles.motorcycle.steady.sheet import drive, worksheet

ANALYSES = SteadyAnalyses(
    worksheet, drive, Cornering(grip_limits, lambda models: 1 / tightest_turn(models[0])[1])
)
