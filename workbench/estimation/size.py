"""The size of the vehicle and of its tyres, and what follows from size alone."""

import math

from workbench.estimation.draft import AXLES, Draft
from workbench.estimation.tyre_size import TyreSize

_LOWERED_BY_A_BATTERY = 0.85  # of the height of the centre of mass
_HIGHEST_CENTRE = 0.8  # of the body's height, which is the most that a car accepts


def _refuse_misfits(draft: Draft) -> None:
    given, typical = draft.given, draft.typical
    if given.get("wheelbase", 0) >= given.get("length", math.inf):
        length = draft.text("length", given["length"])
        draft.refuse("wheelbase", f"longer than the vehicle; allowed: less than {length}")
    if "track" in given and "width" in given:
        # Some classes have their wheels outside the body.
        widest = given["width"] * max(1.0, 1.2 * typical["chassis.track"] / typical["body.width"])
        if given["track"] > widest:
            most = draft.text("track", widest)
            draft.refuse("track", f"too wide for this width; allowed: up to {most}")


def _given_ratio(draft: Draft, keys: dict[str, str], otherwise: float) -> float:
    """Of the first of these figures that was given, to the class's."""
    found = (
        draft.given[name] / draft.typical[key] for name, key in keys.items() if name in draft.given
    )
    return float(next(found, otherwise))


def _place_centre_of_mass(draft: Draft) -> None:
    highest = _HIGHEST_CENTRE * draft["body.height"]
    if draft.given.get("com_height", 0) > highest:
        height, most = (draft.text("height", each) for each in (draft["body.height"], highest))
        draft.refuse("com_height", f"too high for a height of {height}; allowed: up to {most}")
    draft.figure("com_height", draft["chassis.com_height"])
    draft.values["chassis.com_height"] = draft.given.get("com_height", draft["chassis.com_height"])


def estimate_size(draft: Draft) -> None:
    """Length goes with the cube root of the mass, and width and height change less."""
    _refuse_misfits(draft)
    typical = draft.typical
    by_mass = (draft.given.get("mass", typical.total_mass) / typical.total_mass) ** (1 / 3)
    lengths = {"wheelbase": "chassis.wheelbase", "length": "body.length"}
    longer = _given_ratio(draft, lengths, by_mass)
    wheelbase = draft.figure("wheelbase", longer * typical["chassis.wheelbase"])
    draft.values["chassis.wheelbase"] = wheelbase
    draft.scale(draft.ratio("chassis.wheelbase"), "aero.centre_forward")
    if not draft.is_car:
        places = "chassis.com_forward", "rider.com_forward", "linkage.swingarm_length"
        draft.scale(draft.ratio("chassis.wheelbase"), *places)
        draft.figure("mass", (1 + longer**2) / 2 * typical.total_mass)
        return
    front_track = typical["suspension.front.track"] or typical["chassis.track"]
    wider = _given_ratio(draft, {"width": "body.width"}, math.sqrt(longer))
    wider = draft.figure("track", wider * front_track) / front_track
    for name, factor in (("length", longer), ("width", wider), ("height", math.sqrt(longer))):
        draft.values[f"body.{name}"] = draft.figure(name, factor * typical[f"body.{name}"])
    narrowest = draft.limits("chassis.track").low
    for key in ("chassis.track", "suspension.front.track", "suspension.rear.track"):
        if typical[key]:
            draft.set_exactly(key, max(round(wider * typical[key], 4), narrowest))
    higher, was_electric = draft.ratio("body.height"), typical["engine.type"] == "electric"
    is_electric = draft.given.get("engine", typical["engine.type"]) == "electric"
    roll_centres = (f"suspension.{axle}.roll_centre" for axle in AXLES)
    draft.scale(higher, "aero.centre_height", "body.ground_clearance", *roll_centres)
    lowered = _LOWERED_BY_A_BATTERY ** (is_electric - was_electric)
    draft.scale(higher * lowered, "chassis.com_height")
    _place_centre_of_mass(draft)
    draft.scale(higher * draft.ratio("body.width"), "aero.drag_area", "aero.lift_area")
    volume = draft.ratio("body.length") * draft.ratio("body.width") * higher
    draft.figure("mass", volume * typical.total_mass)


def estimate_tyre_sizes(draft: Draft) -> None:
    """A rear tyre that is not given is as the front one, unless the class has much larger ones."""
    wheelbase, track = draft["chassis.wheelbase"], draft.figures.get("track", math.inf)
    for name in ("tyre", "rear_tyre"):
        if (size := draft.given.get(name)) and not draft.faults.keys() & {"wheelbase", "length"}:
            if 2 * size.radius >= wheelbase:
                most = draft.text("wheelbase", wheelbase)
                draft.refuse(name, f"the wheels would overlap; allowed: less than {most} across")
            elif size.width >= track:
                most = draft.text("track", track)
                draft.refuse(name, f"the wheels would overlap; allowed: less than {most} wide")
    front, rear = (
        TyreSize(draft[f"tyres.{axle}.radius"], draft[f"tyres.{axle}.width"]) for axle in AXLES
    )
    longer = draft.ratio("chassis.wheelbase")
    larger = min(math.sqrt(longer), 1.2 * longer)
    size = draft.figure("tyre", TyreSize(larger * front.radius, larger * front.width))
    if "tyre" not in draft.given or rear.width > 1.15 * front.width:
        size = TyreSize(
            size.radius * rear.radius / front.radius, size.width * rear.width / front.width
        )
    draft.figure("rear_tyre", size)
    for axle, name in zip(AXLES, ("tyre", "rear_tyre"), strict=True):
        for key, value in draft.figures[name]._asdict().items():
            draft.set_exactly(f"tyres.{axle}.{key}", round(value, 4))
