"""Listing what is shipped, and checking a preset."""

import sys

from presets.library import Map, Vehicle, load_vehicle
from presets.tyre import load_tyre
from presets.tyre_files import shipped_names
from ui.cli.common import Changes, VehicleName, app, changed


@app.command("list")
def list_shipped() -> None:
    """List the shipped vehicles, maps and tyres."""
    for title, sort in (("Vehicles", Vehicle), ("Maps", Map)):
        print(title)
        for name in sort.names():
            print(f"  {name:18} {sort.load(name).description}")
    print("Tyres")
    for name in shipped_names():
        print(f"  {name:18} {load_tyre(name).description}")


@app.command()
def show(vehicle: VehicleName, changes: Changes = None) -> None:
    """Check a preset, and print its resolved values as TOML."""
    sys.stdout.write(changed(load_vehicle(vehicle), changes).to_toml())
