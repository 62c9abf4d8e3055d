"""Finding units in text, without the program's own tables."""

import re

_AFTER = r"(?![\w'’]|\.\w)"
_ALONE = r"km/h|m/s|m/s²|kg|kN|kW|kJ|MJ|kPa|°C|mm|N·m|N/mm|N/m|N·s|N/°|m²|°/m|W/kg"
# N alone is the neutral gear.
METRIC = re.compile(
    rf"(?<![A-Za-z_.])(?:{_ALONE}){_AFTER}"
    rf"|(?:\d[ \u00a0]|\[|, |^[xyz] |^(?!N$))(?:m|km|cm|N|J|W|Pa|bar){_AFTER}(?!·a)"
)
# These list the units that may be typed, or say that they are SI.
EITHER = re.compile(r"in kW, hp or PS|in N·m or lb-ft|Other units work too|Worked in SI")
US = re.compile(rf"(?<![A-Za-z_.])(?:mph|lbf?|hp|psi|°F|ft|°/in){_AFTER}|\d in$|\[in\]|^in$")
