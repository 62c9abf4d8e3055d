"""The page and the tables of a report, with no scripts and nothing to fetch."""

from collections.abc import Iterable, Sequence
from html import escape

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1d232b; background: #fff; max-width: 1080px;
  margin: 2em auto; padding: 0 1em }
h1 { margin-bottom: 0 } h2 { font-size: 1.15em; margin-top: 1.8em }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; padding: .3em 1em .3em 0; border-bottom: 1px solid #e2e5ea }
td:nth-child(2) { font-weight: 600 } td:nth-child(n+3), .dim { color: #5a6472 }
.unfinished { border-left: 4px solid #b45309; background: #fdf3e3; padding: .6em 1em }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(420px, 1fr)); gap: 1em }
svg { border: 1px solid #e2e5ea; break-inside: avoid }
pre { font-size: 12px; overflow-x: auto }
"""


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    return f"<table>{row(headings, 'th')}{''.join(row(each, 'td') for each in rows)}</table>"


def page(title: str, body: str, style: str = _STYLE) -> str:
    """The title is text, and the body is markup."""
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title><style>{style}</style></head><body>
<h1>{escape(title)}</h1>
{body}
</body></html>
"""
