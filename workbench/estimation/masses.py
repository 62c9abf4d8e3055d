"""Masses and inertias, scaled from those of the class."""

import math

from workbench.estimation.draft import AXLES, Draft
from workbench.estimation.inertias import rescaled_inertias

_MOST_UNSPRUNG = 0.5  # share of a corner's mass
_WHOLE_OVER_WHEELS = 1.3  # least inertia of the whole car, over that of its wheels
_RIDER_SHARES = 0.3, 0.62  # least and most of a two-wheeler's weight on the front
_OF_A_FORK = "mass", "roll_inertia", "pitch_inertia", "yaw_inertia", "product_of_inertia"


def estimate_masses(draft: Draft) -> None:
    """A wheel's mass goes with the square root of the vehicle's, and with its tyre's volume."""
    typical, mass, was = draft.typical, draft.figures["mass"], draft.front_share
    share, rider = draft.figure("front_weight", was), draft.values.get("rider.mass", 0.0)
    heavier = max(mass - rider, 1.0) / (typical.total_mass - rider)
    draft.scale(heavier, *(f"steering.{name}" for name in _OF_A_FORK))
    for axle, carried in zip(AXLES, (share, 1 - share), strict=True):
        radius, width = (draft.ratio(f"tyres.{axle}.{key}") for key in ("radius", "width"))
        key = f"suspension.{axle}.unsprung_mass"
        corner = 2 * carried * mass / len(typical.kind.wheels)
        most = _MOST_UNSPRUNG * corner / typical[key]
        draft.scale(min(math.sqrt(heavier) * (radius**2 * width) ** 0.4, most), key)
        spinning = f"tyres.{axle}.spin_inertia", f"wheels.{axle}.diametral_inertia"
        draft.scale(draft.ratio(key) * radius**2, *spinning)
    limits = draft.limits("chassis.mass")
    others = draft.total_mass - draft["chassis.mass"]
    if "mass" in draft.given and not limits.low <= mass - others <= limits.high:
        ends = f"{limits.low + others:.0f} to {limits.high + others:.0f} kg"
        draft.refuse("mass", f"{mass:g} kg is out of range for this class; allowed: about {ends}")
    draft.set_exactly("chassis.mass", round(mass - others, 6))
    if draft.is_car:
        draft.values["chassis.front_weight"] = share
    else:
        _shift_frame_and_rider(draft, share)
    _estimate_inertias(draft)


def _shift_frame_and_rider(draft: Draft, share: float) -> None:
    if not _RIDER_SHARES[0] <= share <= _RIDER_SHARES[1]:
        ends = " to ".join(draft.text("front_weight", end) for end in _RIDER_SHARES)
        draft.refuse("front_weight", f"out of range for two wheels; allowed: {ends}")
        return
    moved = (draft["chassis.mass"] + draft["rider.mass"]) / draft.total_mass
    shift = (share - draft.front_share) * draft["chassis.wheelbase"] / moved
    for key in ("chassis.com_forward", "rider.com_forward"):
        draft.set(key, draft[key] + shift)


def _estimate_inertias(draft: Draft) -> None:
    draft.values |= rescaled_inertias(draft.typical.kind, draft.typical.values, draft.values)
    if draft.is_car:
        xx = yy = zz = spin = 0.0
        for axle, lever in zip(AXLES, (1 - draft.front_share, draft.front_share), strict=True):
            mass = 2 * draft[f"suspension.{axle}.unsprung_mass"]
            xx += mass * (lever * draft["chassis.wheelbase"]) ** 2
            yy += mass * ((draft[f"suspension.{axle}.track"] or draft["chassis.track"]) / 2) ** 2
            zz += 2 * mass * (draft[f"tyres.{axle}.radius"] - draft["chassis.com_height"]) ** 2
            spin += 8 * draft[f"tyres.{axle}.spin_inertia"]
        for axis, of_wheels in {"roll": yy + zz, "pitch": xx + zz + spin, "yaw": xx + yy}.items():
            if draft[key := f"chassis.{axis}_inertia"] < _WHOLE_OVER_WHEELS * of_wheels:
                draft.set(key, _WHOLE_OVER_WHEELS * of_wheels)
    roll, pitch, yaw = (draft[f"chassis.{axis}_inertia"] for axis in ("roll", "pitch", "yaw"))
    draft.notes["Inertias"] = f"{roll:g}, {pitch:g} and {yaw:g} kg·m² in roll, pitch and yaw"
    front, rear = (draft[f"suspension.{axle}.unsprung_mass"] for axle in AXLES)
    draft.notes["Unsprung mass"] = f"{front:g} kg a wheel in front, {rear:g} kg behind"
