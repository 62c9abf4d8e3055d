"""The shape that a goal, a range and a tie share in a form."""

from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QWidget

from ui.widgets.controls import label
from ui.widgets.editors.search_box import search_box

HEADING_WIDTH = 42  # pixels


class StudyRow(QWidget):
    """A heading, a box in which to find something, and a line of details beneath that."""

    def __init__(self, title: str, prompt: str) -> None:
        super().__init__()
        self.box, self.details = search_box(prompt), QWidget()
        self.line = QHBoxLayout(self.details)
        self.line.setContentsMargins(0, 0, 0, 0)
        heading, self.grid = label(title, "dim"), QGridLayout(self)
        heading.setFixedWidth(HEADING_WIDTH)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setVerticalSpacing(3)
        self.grid.addWidget(heading, 0, 0)
        self.grid.addWidget(self.box, 0, 1)
        self.grid.addWidget(self.details, 1, 1)

    @property
    def key(self) -> str:
        """Whatever has been typed."""
        return self.box.currentText().strip().lower()
