"""Which parameters some logs can settle."""

import math
from collections.abc import Sequence
from fnmatch import fnmatch
from typing import NamedTuple

import numpy as np

from presets.vehicles.vehicle import Vehicle
from workbench.studies.fitting.evidence import Evidence
from workbench.studies.fitting.unknowns import MOST_PARAMETERS, Unknown, parameter_unknown
from workbench.studies.parameters import smooth_parameters

# What cannot be measured in a workshop, with the usual suspects first.
_CANDIDATES = (
    "tyres.*.cornering_stiffness",
    "tyres.*.friction",
    "chassis.yaw_inertia",
    "tyres.*.camber_stiffness",
    "suspension.*.anti_roll_bar",
    "chassis.roll_inertia",
    "chassis.com_height",
    "tyres.*.relaxation_y",
    "tyres.*.curvature_y",
    "suspension.*.compliance_steer",
    "suspension.*.spring_rate",
    "suspension.*.rebound_damping",
    "aero.lift_area",
)
_FEWEST_CANDIDATES = 4
_WELL_SETTLED = 0.5  # steps of standard deviation
TOO_LITTLE = "the logs say too little about it"


class Suggestion(NamedTuple):
    key: str
    uncertainty: float  # to expect, in its own unit; infinite if it is not suggested
    reason: str  # why it is not suggested; empty if it is


def candidates(vehicle: Vehicle, tied: Sequence[str]) -> list[Unknown]:
    keys = [key for key in smooth_parameters(vehicle) if key not in tied]
    usual = [key for pattern in _CANDIDATES for key in keys if fnmatch(key, pattern)]
    chosen = usual if len(usual) >= _FEWEST_CANDIDATES else keys
    return [parameter_unknown(vehicle, key) for key in chosen[:MOST_PARAMETERS]]


def suggestions_from(evidence: Evidence, unknowns: Sequence[Unknown]) -> list[Suggestion]:
    """Each in turn is taken if it, and all that were taken before it, are then well settled."""
    taken, reasons = list[int](), {}
    for index in range(len(unknowns)):
        if evidence.deviations([*taken, index]).max() < _WELL_SETTLED:
            taken.append(index)
        elif evidence.deviations([index]) >= _WELL_SETTLED:
            reasons[index] = TOO_LITTLE
        else:
            twin = taken[np.abs(evidence.correlations([*taken, index])[-1, :-1]).argmax()]
            reasons[index] = f"the logs cannot tell it from {unknowns[twin].name}"
    deviations = evidence.deviations(taken).tolist() if taken else []
    return [
        Suggestion(unknowns[index].name, deviation * unknowns[index].step_at(0), "")
        for index, deviation in zip(taken, deviations, strict=True)
    ] + [Suggestion(unknowns[index].name, math.inf, why) for index, why in reasons.items()]
