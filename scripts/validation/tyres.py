"""The full tyre formula beside MFeval's tables."""

import math

import numpy as np

import workbench as wb
from scripts.validation.tables import REFERENCE, table


def errors_table() -> str:
    """Errors are rounded up to a power of ten: they are mostly the tables' own rounding."""
    rows = []
    for path in sorted((REFERENCE / "tyres" / "expected").glob("*.csv")):
        columns = np.loadtxt(path, delimiter=",", skiprows=1).T
        ours = wb.load_tyre(REFERENCE / "tyres" / f"{path.stem}.tir").forces(*columns[:4])
        errors = np.abs(np.array(ours) - columns[4:]).max(axis=1) / np.abs(columns[4:]).max(axis=1)
        bounds = [f"< 1e{math.ceil(math.log10(error))}" for error in errors]
        rows.append([f"`{path.stem}`", str(columns.shape[1]), *bounds])
    return table(["File", "Points", "Fx", "Fy", "Mz"], rows)
