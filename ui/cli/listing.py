"""Listing what is shipped, and checking a preset."""

import sys

from presets.maps.map import shipped_maps
from presets.text.unit_system import in_shown_units
from presets.tyres.files import TYRES
from presets.tyres.tyre import load_tyre
from presets.vehicles.vehicle import Vehicle, load_vehicle
from ui.cli.common import Changes, VehicleName, app, changed


@app.command("list")
def list_shipped() -> None:
    """List the shipped vehicles, maps, tyres, manoeuvres and lessons."""
    from presets.lessons.lesson import shipped_lessons
    from workbench.manoeuvres.catalogue import listing

    for title, described in {
        "Vehicles": {name: Vehicle.load(name).description for name in Vehicle.names()},
        "Maps": {each.name: each.description for each in shipped_maps()},
        "Tyres": {name: load_tyre(name).description for name in TYRES.shipped_names()},
        "Manoeuvres": listing(),
        "Lessons": shipped_lessons(),
    }.items():
        print(title)
        for name, description in described.items():
            print(f"  {name:21} {in_shown_units(description)}")


@app.command()
def show(vehicle: VehicleName, changes: Changes = None) -> None:
    """Check a preset, and print its resolved values as TOML."""
    sys.stdout.write(changed(load_vehicle(vehicle), changes).to_toml())
