"""Colours, fonts and the style sheet."""

import functools
from dataclasses import dataclass, replace

from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from sim.drawing.mesh import WHEEL_COLOURS
from workbench.charts.chart import LIGHT_COLOURS

# The surfaces in section, where each has to show against both sky and earth in any theme.
SECTION_COLOURS = {"asphalt": "#6d7480", "wet": "#4d6f92", "gravel": "#a59a82", "dirt": "#97693f"}
SECTION_COLOURS |= {"snow": "#f2f5f8", "ice": "#9fd6ea"}


@dataclass(frozen=True, eq=False)
class Theme:
    name: str
    window: str
    panel: str
    field: str
    line: str
    text: str
    dim: str
    accent: str
    warning: str
    patch_force: str
    suspension: str
    moment_arm: str
    highlight: str
    reference: str  # the traces of a lap that another is compared with
    gain: str  # of time
    loss: str
    road: str
    sky: str
    earth: str
    surfaces: dict[str, str]  # from above
    paints: dict[str, str]
    curves: tuple[str, ...]  # of a chart, in turn
    scale: float = 1.0  # of type and lines

    @property
    def dock_scale(self) -> float:
        """Of the type in widgets. Docks cannot grow as views do."""
        return 1.0 if self.scale == 1 else 1.25

    @functools.cached_property
    def plain(self) -> "Theme":
        """For a painter that already magnifies."""
        return self if self.scale == 1 else replace(self, scale=1.0)

    def curve(self, index: int) -> QColor:
        return QColor(self.curves[index % len(self.curves)])

    def wheel(self, index: int) -> QColor:
        colour = QColor(*WHEEL_COLOURS[index % len(WHEEL_COLOURS)])
        return colour if self.name == "dark" else colour.darker(135)


DARK = Theme(
    name="dark",
    window="#111419",
    panel="#191d24",
    field="#0e1115",
    line="#2b313c",
    text="#e3e7ed",
    dim="#8f99a8",
    accent="#5aa2ff",
    warning="#ffb340",
    patch_force="#f52f2f",
    suspension="#40e385",
    moment_arm="#3f8cff",
    highlight="#ffe84d",
    reference="#f0a040",
    gain="#3fe0b0",
    loss="#ff4d5e",
    road="#3a404a",
    sky="#1d2633",
    earth="#3a2e24",
    surfaces={
        "asphalt": "#2a2f37",
        "wet": "#223649",
        "gravel": "#575043",
        "dirt": "#4d3b2b",
        "snow": "#8d98a4",
        "ice": "#51788c",
    },
    paints={"white": "#c9cfd8", "yellow": "#e0bd48", "orange": "#ff8a33"},
    curves=("#5b90dc", "#e8952f", "#ce6683", "#26e6f7", "#e9e09e", "#8a57ff"),
)
LIGHT = Theme(
    name="light",
    window="#e6e9ee",
    panel="#f8f9fb",
    field="#ffffff",
    line="#cdd3dc",
    text="#171b22",
    dim="#5a6473",
    accent="#1667d9",
    warning="#b45c00",
    patch_force="#dc1f26",
    suspension="#00a088",
    moment_arm="#1560e8",
    highlight="#7a0080",
    reference="#d06f00",
    gain="#009682",
    loss="#c8102e",
    road="#cfd4db",
    sky="#dfecf8",
    earth="#cdb394",
    surfaces={
        "asphalt": "#e6e9ed",
        "wet": "#aec5da",
        "gravel": "#d9cdb2",
        "dirt": "#c9a984",
        "snow": "#ffffff",
        "ice": "#cdeefa",
    },
    paints={"white": "#6c7685", "yellow": "#c29200", "orange": "#ee6a0a"},
    curves=LIGHT_COLOURS,
)
# For presentation mode. A projector washes out greys and thin lines.
PROJECTOR = replace(
    LIGHT,
    window="#dde1e8",
    panel="#ffffff",
    line="#a3acba",
    text="#000000",
    dim="#39414d",
    accent="#0a4fc0",
    warning="#8f4700",
    scale=1.4,
)
THEMES = {theme.name: theme for theme in (DARK, LIGHT)}


def faded(colour: str | QColor, alpha: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(alpha)
    return result


@functools.cache
def font(pixels: int, bold: bool = False) -> QFont:
    """With figures of equal width, so that live numbers hold still."""
    result = QFont()
    result.setFamilies(["Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "DejaVu Sans"])
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setFeature(QFont.Tag("tnum"), 1)
    return result


def apply_theme(theme: Theme) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    role, palette = QPalette.ColorRole, QPalette(QColor(theme.panel))
    for roles, colour in (
        ((role.Window, role.Button, role.AlternateBase, role.ToolTipBase), theme.panel),
        ((role.Base, role.HighlightedText), theme.field),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.text),
        ((role.Highlight, role.Link, role.Accent), theme.accent),
        ((role.PlaceholderText,), theme.dim),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(theme.dim, 0.6))
    if not application.styleSheet():
        application.setStyle("Fusion")
    application.setFont(font(round(12 * theme.dock_scale)))
    application.setPalette(palette)
    tint = faded(theme.accent, 0.22).name(QColor.NameFormat.HexArgb)
    application.setStyleSheet(_STYLE.format(t=theme, tint=tint))


_STYLE = """
QMainWindow, QMenuBar, QToolBar, QStatusBar {{ background: {t.window}; border: none; }}
QMainWindow::separator {{ background: {t.window}; width: 5px; height: 5px; }}
QMainWindow::separator:hover {{ background: {t.accent}; }}
QMenuBar, QMenuBar QWidget, QStatusBar QWidget {{ font-size: 12px; }}
QMenuBar::item {{ padding: 11px 10px; }}
QMenuBar::item:selected, QMenu::item:selected {{ background: {tint}; color: {t.text}; }}
QMenu {{ background: {t.panel}; border: 1px solid {t.line}; padding: 4px; }}
QMenu::item {{ padding: 5px 22px 5px 10px; }}
QMenu::separator {{ height: 1px; background: {t.line}; margin: 4px 6px; }}
QToolBar {{ spacing: 3px; padding: 2px 6px; }}
QToolBar::separator {{ background: {t.line}; width: 1px; margin: 4px 7px; }}
QStatusBar::item {{ border: none; }}
QStatusBar QLabel {{ padding: 0 8px; }}
QDockWidget {{ font-weight: 600; }}
QDockWidget::title {{ background: {t.panel}; padding: 6px 9px; border-bottom: 1px solid {t.line}; }}
QDockWidget[tabbed="true"] {{ color: transparent; }}
QDockWidget[tabbed="true"]::title {{ padding: 0 9px; border: none; }}
QWidget#panel, QScrollArea {{ background: {t.panel}; border: none; }}
QTabBar {{ qproperty-drawBase: 0; }}
QTabBar::tab {{ padding: 6px 10px; color: {t.dim}; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {t.text}; background: {t.panel}; border-color: {t.accent}; }}
QToolButton {{ border: 1px solid transparent; border-radius: 4px; padding: 3px 7px; }}
QToolButton:hover, QPushButton:hover {{ border-color: {t.dim}; }}
QToolButton:checked, QPushButton:pressed, QPushButton:checked {{ background: {tint}; }}
QPushButton {{ border: 1px solid {t.line}; border-radius: 4px; padding: 4px 11px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QPushButton:default {{ border-color: {t.accent}; }}
QPushButton#group {{ text-align: left; font-weight: 600; padding: 5px 2px; border-radius: 0;
    background: none; border: none; border-top: 1px solid {t.line}; }}
QToolButton#qt_toolbar_ext_button {{ padding: 0; border: none; background: {t.dim}; }}
QToolButton#mark {{ color: {t.warning}; padding: 0; }}
QLineEdit {{ background: {t.field}; border: 1px solid {t.line}; border-radius: 4px; padding: 2px; }}
QLineEdit:focus {{ border-color: {t.accent}; }}
QCheckBox::indicator {{ width: 22px; height: 11px; border-radius: 6px; background: {t.field};
    border: 1px solid {t.dim}; }}
QCheckBox::indicator:checked {{ background: {t.accent}; border-color: {t.accent}; }}
QRadioButton::indicator {{ width: 10px; height: 10px; border-radius: 6px; background: {t.field};
    border: 1px solid {t.dim}; }}
QRadioButton::indicator:checked {{ background: {t.accent}; border-color: {t.accent}; }}
QSlider::groove:horizontal {{ height: 3px; background: {t.line}; border-radius: 1px; }}
QSlider::sub-page:horizontal {{ background: {t.accent}; border-radius: 1px; }}
QSlider::handle:horizontal {{ width: 11px; margin: -4px 0; border-radius: 5px;
    background: {t.text}; }}
QSlider::sub-page:horizontal:disabled, QSlider::handle:horizontal:disabled {{
    background: {t.line}; }}
QAbstractItemView {{ background: {t.panel}; border: none; outline: none; }}
QAbstractItemView::item:selected {{ background: {tint}; color: {t.text}; }}
QTreeView::indicator {{ width: 11px; height: 11px; border: 1px solid {t.dim}; border-radius: 3px; }}
QTreeView::indicator:checked {{ background: {t.accent}; border-color: {t.accent}; }}
QFileDialog QToolButton {{ background: #aab2bf; }}
QHeaderView::section {{ background: {t.panel}; color: {t.dim}; border: none; padding: 3px 4px;
    border-bottom: 1px solid {t.line}; }}
QScrollBar {{ background: {t.panel}; }}
QScrollBar:vertical {{ width: 9px; }}
QScrollBar:horizontal {{ height: 9px; }}
QScrollBar::handle {{ background: {t.line}; border-radius: 4px; min-height: 24px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QLabel[tone="dim"] {{ color: {t.dim}; }}
QLabel[tone="warning"] {{ color: {t.warning}; }}
QLabel[tone="heading"] {{ font-weight: 600; }}
QToolTip {{ background: {t.panel}; color: {t.text}; border: 1px solid {t.line}; padding: 3px; }}
"""
