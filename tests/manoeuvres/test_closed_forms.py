import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
VALIDATION = runpy.run_path(str(ROOT / "scripts" / "validation_manoeuvres.py"))


@pytest.mark.parametrize("group", VALIDATION["GROUPS"], ids=lambda group: group.__name__)
def test_metrics_are_within_three_percent_of_their_closed_forms(group):
    checks = list(group())
    assert checks and [check for check in checks if not abs(check.error) < 0.03] == []
