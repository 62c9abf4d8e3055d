"""Lines of latitude and longitude, from GeoJSON, GPX and VBO files."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from presets.maps.tracks.line import Line
from presets.maps.tracks.smoothing import distances
from presets.text.tables.dialect import Dialect
from presets.text.tables.sheet import Sheet
from presets.text.tables.vbo import MINUTES_EAST, MINUTES_NORTH, vbo_layout
from presets.text.units import parse_quantity
from presets.text.wording import counted
from sim.core.errors import InputError
from sim.core.records import Floats

_EQUATOR, _ECCENTRICITY_SQUARED = 6_378_137.0, 6.694_379_990_14e-3  # m; of WGS 84
_JOINED = 1e-5  # degrees between two ends that meet, which is about a metre
_MOST_LINES = 2000
_VAST = 1e100  # lengths can still be summed, until such a coordinate is refused


class _Way(NamedTuple):
    degrees: Floats  # [point, longitude and latitude]
    width: float | None = None


def east_and_north(latitude: Floats, longitude: Floats) -> NDArray[Any]:
    """Radians as x + iy, on the plane that touches the WGS 84 ellipsoid at the first point."""
    sin, cos, turn = np.sin(latitude), np.cos(latitude), longitude - longitude[0]
    normal = _EQUATOR / np.sqrt(1 - _ECCENTRICITY_SQUARED * sin**2)
    outward, up = normal * cos * np.cos(turn), normal * (1 - _ECCENTRICITY_SQUARED) * sin
    north = (up - up[0]) * cos[0] - (outward - outward[0]) * sin[0]
    return np.asarray(normal * cos * np.sin(turn) + 1j * north)


def line_on_earth(degrees: Floats, measured: bool, widths: Floats | None = None) -> Line:
    """Rows are longitude and latitude."""
    for index in np.flatnonzero(~(np.abs(degrees) <= (360, 90)).all(axis=1))[:1]:
        raise InputError(
            f"point {index + 1}: {degrees[index, 0]:.10g}, {degrees[index, 1]:.10g} is not a "
            "longitude and a latitude in degrees; export it in WGS 84"
        )
    fixed = degrees.any(axis=1) | (np.median(np.abs(degrees)) < 0.5)  # a receiver's 0, 0 is no fix
    longitude, latitude = np.radians(degrees[fixed]).T
    line = Line(
        east_and_north(latitude, longitude), None if widths is None else widths[fixed], measured
    )
    if not fixed.all():
        line.notices.append(f"skipped {counted(int((~fixed).sum()), 'point')} at 0°, 0°")
    return line


def _length(way: _Way) -> float:
    return float(distances(way.degrees * (np.cos(np.radians(way.degrees[0, 1])), 1))[-1])


def _longest(ways: list[_Way], measured: bool) -> Line:
    """With any others that carry on from its ends, as a road does in OpenStreetMap."""
    if len(ways) > _MOST_LINES:
        raise InputError(f"{len(ways)} lines; allowed: up to {_MOST_LINES}")
    rest = sorted(ways, key=_length, reverse=True)
    chain = [rest.pop(0)]
    for end in (-1, 0):
        while np.abs(chain[0].degrees[0] - chain[-1].degrees[-1]).max() > _JOINED:
            if not (found := _next_way(rest, chain[end].degrees[end], end)):
                break
            chain.insert(len(chain) * -end, found)
    widths = None
    if all(way.width for way in chain):
        widths = np.concatenate([np.full(way.degrees.shape, way.width) / 2 for way in chain])
    line = line_on_earth(np.concatenate([way.degrees for way in chain]), measured, widths)
    if len(chain) > 1:
        line.notices.append(f"{len(chain)} lines that meet end to end are joined")
    if rest:
        line.notices.append(f"the longest line is taken, and {counted(len(rest), 'other')} skipped")
    return line


def _next_way(rest: list[_Way], tip: Floats, end: int) -> _Way | None:
    """Takes it out of `rest`. One that runs the same way comes before one that must be turned."""
    for step in (1, -1):
        for index, way in enumerate(rest):
            if np.abs(way.degrees[::step][-1 - end] - tip).max() <= _JOINED:
                return rest.pop(index)._replace(degrees=way.degrees[::step])
    return None


def _ways_in(node: Any, width: float | None = None) -> Iterator[_Way]:
    if not isinstance(node, dict):
        return
    if isinstance(properties := node.get("properties"), dict) and "width" in properties:
        with suppress(InputError):  # the notice then says that there is none
            stated = parse_quantity(str(properties["width"]), "m")
            width = stated if 1 <= stated <= 100 else None
    for child in [node.get("geometry"), *(node.get("features") or node.get("geometries") or [])]:
        yield from _ways_in(child, width)
    kind, nested = str(node.get("type")).lower(), node.get("coordinates") or []
    if kind == "multipolygon":
        nested = [ring for polygon in nested for ring in polygon]
    if kind in ("linestring", "multilinestring", "polygon", "multipolygon"):
        for positions in [nested] if kind == "linestring" else nested:
            if len(positions) > 1:
                degrees = np.array([(x, y) for x, y, *_ in positions], float)
                yield _Way(degrees.clip(-_VAST, _VAST), width)


def read_geojson(text: str) -> Line:
    """RFC 7946, in which a position is a longitude and then a latitude."""
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: broken JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("broken JSON: it is nested too deeply, or a number is too long") from None
    try:
        ways = list(_ways_in(document))
    except (TypeError, ValueError, OverflowError, RecursionError):
        raise InputError("a line's coordinates must be a list of [longitude, latitude]") from None
    if not ways:
        raise InputError("no LineString or Polygon of two points or more, to make a track of")
    return _longest(ways, measured=False)


def read_gpx(text: str) -> Line:
    """Its recorded tracks or, if it has none, its planned routes."""
    import gpxpy
    import gpxpy.gpx

    try:
        gpx = gpxpy.parse(text.lstrip())
    except (gpxpy.gpx.GPXException, ValueError) as error:
        raise InputError(f"broken GPX: {str(error)[:200]}") from None
    tracks = [[point for part in track.segments for point in part.points] for track in gpx.tracks]
    for lines, measured in ((tracks, True), ([route.points for route in gpx.routes], False)):
        positions = [[(point.longitude, point.latitude) for point in each] for each in lines]
        if ways := [_Way(np.array(each, float)) for each in positions if len(each) > 1]:
            return _longest(ways, measured)
    raise InputError("no track or route of two points or more")


def read_vbo(text: str) -> Line:
    lines = text.split("\n")
    sheet = Sheet(lines, Dialect(str.isalpha, logged=True), vbo_layout(lines))
    columns = dict(zip(map(str.lower, sheet.headings), sheet.numbers(), strict=True))
    if not {"lat", "long"} <= columns.keys():
        raise InputError("no 'lat' and 'long' columns, to make a track of")
    degrees = np.column_stack([columns["long"] / MINUTES_EAST, columns["lat"] / MINUTES_NORTH])
    if len(degrees := degrees[np.isfinite(degrees).all(axis=1)]) < 2:
        raise InputError("a track needs at least two positions")
    line = line_on_earth(degrees, measured=True)
    line.notices += sheet.notices
    return line
