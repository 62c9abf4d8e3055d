"""Builds the profiles of a rough road: random, of an ISO 8608 class, or measured."""

import functools

import numpy as np

from sim.core.errors import InputError
from sim.core.parameters import Values
from sim.core.records import Floats
from sim.world.terrain import Ground
from sim.world.unevenness import HEADINGS, MEASURED, RANDOM

ROAD_CLASSES = tuple("abcdefgh")
REFERENCE_WAVENUMBER = 0.1  # cycles/m
LONGEST_WAVE, SHORTEST_WAVE = 1 / 0.011, 1 / 2.83  # m; the range that ISO 8608 classifies
_SPACING, _SAMPLES = 0.05, 16384  # m; so a random road repeats after 1.6 km along x
_MOST_SAMPLES = 200_000
_PADDING = 3  # level samples at each end of a measured profile


def class_density(road_class: str) -> float:
    """m³: Gd(n₀), at the middle of the class. The whole spectrum is Gd(n₀)·(n/n₀)⁻²."""
    return 16e-6 * 4.0 ** ROAD_CLASSES.index(road_class)


@functools.lru_cache(maxsize=8)
def _random_profiles(road_class: str, seed: int) -> Floats:
    """Along a line at the angle θ to a profile, its waves are longer by 1/cos θ, and its density is
    cos θ of its own. Along x those shares add up to 2, and in no direction to less than √3."""
    wavenumbers = np.fft.rfftfreq(_SAMPLES, _SPACING)
    within = (wavenumbers >= 1 / LONGEST_WAVE) & (wavenumbers <= 2 / SHORTEST_WAVE)
    density = np.zeros(len(wavenumbers))
    density[within] = class_density(road_class) * (wavenumbers[within] / REFERENCE_WAVENUMBER) ** -2
    amplitudes = np.sqrt(density * wavenumbers[1])  # √(2·G·Δn), with G half the whole
    amplitudes /= np.sinc(wavenumbers * _SPACING) ** 4  # which the spline will take away
    phases = np.random.Generator(np.random.PCG64(seed)).random((HEADINGS, len(wavenumbers)))
    profiles = np.fft.irfft(0.5 * _SAMPLES * amplitudes * np.exp(2j * np.pi * phases))
    at_origin = (profiles[:, -1] + 4 * profiles[:, 0] + profiles[:, 1]) / 6
    return np.ascontiguousarray(profiles - at_origin[:, None])


def _measured_profiles(rows: tuple[tuple[float, ...], ...]) -> tuple[Floats, float, float]:
    """The two tracks at even steps, the x of their first sample, and the step."""
    table = np.array(rows)
    if len(table) < 2 or (np.diff(table[:, 0]) <= 0).any():
        raise InputError("roughness.profile: needs two or more rows, whose distances increase")
    length = table[-1, 0] - table[0, 0]
    spacing = max(_SPACING / 2, length / _MOST_SAMPLES)
    x = table[0, 0] + spacing * np.arange(-_PADDING, length / spacing + _PADDING + 2)
    return np.array([np.interp(x, table[:, 0], table[:, k]) for k in (1, 2)]), x[0], spacing


def with_roughness(values: Values, ground: Ground) -> Ground:
    road_class, rows = values["roughness.class"], values["roughness.profile"]
    roughness = ground.site[0].roughness
    if rows and road_class in ROAD_CLASSES:
        raise InputError("roughness: give a class or a profile, and not both")
    if rows:
        profiles, roughness.start, spacing = _measured_profiles(rows)
        roughness.kind, roughness.highest = MEASURED, profiles.max()
    elif road_class in ROAD_CLASSES:
        profiles, spacing = _random_profiles(road_class, values["roughness.seed"]), _SPACING
        roughness.kind, roughness.highest = RANDOM, profiles.max(axis=1).sum()
    else:
        return ground
    roughness.samples_per_metre = 1 / spacing
    return ground._replace(profiles=profiles)
