"""Shows the log file, for the user to read or to send with a report."""

import os

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QFontDatabase, QTextCursor
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPlainTextEdit, QVBoxLayout, QWidget

from ui.app.commands.command import Command
from ui.app.feature import Feature, Handlers
from ui.app.log_file import log_path
from ui.widgets.controls import button, label


def _read_log() -> str:
    try:
        return log_path().read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return "Nothing has been logged."
    except OSError as error:
        return f"The log cannot be read: {error.strerror}."


class LogDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Log")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(900, 520)
        self.text = QPlainTextEdit(readOnly=True)
        self.text.document().setDefaultFont(
            QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        )
        self.text.setPlainText(_read_log())
        self.text.moveCursor(QTextCursor.MoveOperation.End)
        self.path = label(str(log_path()), "dim", wrap=True, verbatim=True)
        self.path.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        folder = QUrl.fromLocalFile(log_path().parent)
        open_folder = button("Open Folder", lambda: QDesktopServices.openUrl(folder))
        open_folder.setEnabled(os.path.isdir(log_path().parent))
        column, foot = QVBoxLayout(self), QHBoxLayout()
        foot.addWidget(self.path, 1)
        foot.addWidget(open_folder)
        foot.addWidget(close := button("Close", self.accept))
        close.setDefault(True)
        column.addWidget(self.text, 1)
        column.addLayout(foot)


class Log(Feature):
    COMMANDS = {"show_log": Command("Help", "Show Log", after="keys")}

    def handlers(self) -> Handlers:
        return {"show_log": lambda: LogDialog(self.context.viewport).show()}
