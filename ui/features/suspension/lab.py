"""The suspension lab: the points on the left, the moving links in the middle, curves below."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from presets.suspension.files import SUSPENSIONS
from presets.suspension.mounting import file_key
from presets.suspension.point_table import points_text
from presets.suspension.suspension import Suspension, load_suspension
from presets.text.unit_system import displayed
from presets.text.units import parse_quantity
from sim.core.errors import InputError, about
from sim.parts.suspension.linkage.layout import Point
from sim.parts.suspension.linkage.motion import LockError
from ui.app.tuning.setups import Setups
from ui.features.suspension.editing import CornerEditor
from ui.features.suspension.loads import driven
from ui.features.suspension.points import PasteDialog, PointsGrid, sentences
from ui.features.suspension.projection import PLANES
from ui.features.suspension.readout import CurveStrip, Readout
from ui.features.suspension.rig import RigControls
from ui.features.suspension.sheet import save_sheet
from ui.features.suspension.view import AxleView
from ui.live.drive import Frame
from ui.widgets import dialogs
from ui.widgets.accessibility import named
from ui.widgets.controls import Panel, button, label, row_of, say
from ui.widgets.item_lists import narrow_combo_box, set_items
from ui.widgets.theme import Theme
from workbench.suspension.posture import Posture
from workbench.suspension.sweeps import Sweeps, axle_named, takes_files

_SIDE_WIDTH, _READOUT_WIDTH = 310, 262  # pixels
_CAR_FOLLOWS = 50  # ms, at most, after a point is dragged
_SPARE = "spare"
_HINT = "Drag a point, with Shift for fine steps. Scroll to zoom, and double-click to fit."


class SuspensionLab(QWidget):
    def __init__(self, setups: Setups, theme: Theme, folder: Path) -> None:
        super().__init__()
        self.editor, self._setups, self._folder = CornerEditor(setups), setups, folder
        self._stale = self._rig_moved = self._resting = True
        self._said, self._subject, self._tick = list[str](), tuple[object, ...](), -1
        self._before: Sweeps | None = None
        self.axle, self.chooser = (named(narrow_combo_box(), name) for name in ("Axle", "Corner"))
        set_items(self.axle, {"front": "Front axle", "rear": "Rear axle"})
        self.about, self.message = label(tone="dim", wrap=True), label(wrap=True)
        self.grid, self.rig = PointsGrid(), RigControls()
        self.views = {plane: AxleView(plane, theme) for plane in PLANES}
        self.readout, self.curves = Readout(theme), CurveStrip(theme)
        self.buttons = {
            "mount": button("Put it on the car", self._mount_or_take_off),
            "reset": button("Reset points", partial(self._attempt, self.editor.reset)),
            "open": button("Open…", self.ask_for_file),
            "paste": button("Paste…", self.paste),
            "copy": button("Copy", self._copy),
            "save": button("Save…", self.save),
            "export": button("Export…", self._export),
        }
        self._car_timer = QTimer(self, singleShot=True, interval=_CAR_FOLLOWS)
        self._lay_out()
        self._connect()
        self.set_theme(theme)
        self._read_corner()

    def _lay_out(self) -> None:
        self._side, buttons = Panel(), self.buttons
        column = self._side.column
        column.setContentsMargins(12, 10, 10, 8)
        choosers = QHBoxLayout()
        choosers.addWidget(self.axle, 2)
        choosers.addWidget(self.chooser, 3)
        column.addLayout(choosers)
        column.addWidget(self.about)
        column.addLayout(row_of(buttons["mount"], buttons["reset"]))
        column.addLayout(row_of(*(buttons[name] for name in ("open", "paste", "copy", "save"))))
        column.addWidget(self.grid, 1)
        column.addWidget(self.rig)
        self.curves.bar.addWidget(buttons["export"])
        self.message.setContentsMargins(6, 0, 6, 0)
        views, upper, right = QGridLayout(), QHBoxLayout(), QVBoxLayout()
        views.addWidget(self.views["front"], 0, 0, 1, 2)
        views.addWidget(self.views["side"], 1, 0)
        views.addWidget(self.views["top"], 1, 1)
        views.addWidget(self.message, 2, 0, 1, 2)
        for row, stretch in enumerate((6, 5, 0)):
            views.setRowStretch(row, stretch)
        upper.addLayout(views, 1)
        upper.addWidget(self.readout)
        right.addLayout(upper, 5)
        right.addWidget(self.curves, 2)
        self._right, whole = right, QHBoxLayout(self)
        whole.addWidget(self._side)
        whole.addLayout(right, 1)
        whole.setContentsMargins(0, 0, 5, 0)
        whole.setSpacing(5)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def _connect(self) -> None:
        for view in self.views.values():
            view.selected.connect(self._select)
            view.dragged.connect(self._drag)
            view.dropped.connect(self._update_car)
        self._car_timer.timeout.connect(self._update_car)
        self.grid.chosen.connect(self._select)
        self.grid.typed.connect(self._typed)
        self.grid.pasted.connect(self.paste)
        self.grid.copied.connect(self._copy)
        self.axle.activated.connect(self._choose_axle)
        self.chooser.activated.connect(self._choose_corner)
        self.rig.moved.connect(self._move_rig)
        self.curves.tabs.currentChanged.connect(self._move_rig)
        self._setups.changed.connect(self._vehicle_changed)

    def set_theme(self, theme: Theme) -> None:
        self._theme, self._stale = theme, True
        for view in self.views.values():
            view.theme = theme
            view.fit()
        self.curves.set_theme(theme)
        self.readout.set_theme(theme)
        self.grid.set_growth(theme.dock_scale)
        self._side.setFixedWidth(round(_SIDE_WIDTH * theme.dock_scale))
        self.readout.setFixedWidth(round(_READOUT_WIDTH * theme.dock_scale))

    def _vehicle_changed(self) -> None:
        self._stale, self._said = True, []

    def _move_rig(self) -> None:
        self._rig_moved = True

    def show_frame(self, frame: Frame | None) -> None:
        """However many edits have come since the last one."""
        if self._stale:
            self._read_corner()
        axle, vehicle = self.editor.axle, self._setups.vehicle
        if frame and self.rig.following and frame.vehicle == vehicle:
            self._resting = not self._resting  # the car is followed on every other frame
            if (self._resting or frame.tick == self._tick) and not self._rig_moved:
                return
            self._tick, self._rig_moved = frame.tick, False
            if found := driven(frame, axle, self.sweeps.corner):
                for view in self.views.values():
                    view.show_posture(*found)
                self.readout.show_driven(frame, axle, found[1])
                self.curves.mark(found[0].travel[0], frame.row.get("steer_angle", 0.0))
                return
        elif not self._rig_moved:
            return
        self._rig_moved, self._tick = False, -1
        self._show_rig()

    def _show_rig(self) -> None:
        sweeps, posture = self.sweeps, None
        travel, steer = self.rig.position(sweeps)
        if sweeps.linkage is not None:
            try:
                posture = Posture(sweeps.linkage, travel, sweeps.rack(steer))
            except LockError as lock:
                self._tell([str(lock)])
                posture = self.views["front"].posture or Posture(sweeps.linkage, (0, 0))
        for view in self.views.values():
            view.show_posture(posture)
        self.readout.show_rig(posture)
        self.curves.mark(travel[0], steer)

    def _read_corner(self) -> None:
        editor, vehicle = self.editor, self._setups.vehicle
        corner, on_car, axle = editor.corner, editor.on_car, editor.axle
        self._stale, self._rig_moved = False, True
        self.sweeps, filed = Sweeps.on(vehicle, axle, corner), Suspension(corner.file)
        if self.sweeps.locks and editor.is_ahead_of_car:  # the car will refuse it
            self._update_car()
            self._read_corner()
            return
        if (subject := (corner.file, self.sweeps.axle)) != self._subject:
            for view in self.views.values():
                if corner.file not in self._subject:
                    view.fit()
                view.setVisible(bool(corner.points))
            self._right.setStretch(0, 5 if corner.points else 1)  # measured curves take the room
            self._subject, self._before = subject, Sweeps.on(vehicle, axle, filed)
        for view in self.views.values():
            view.tyre_width = vehicle.in_effect[f"tyres.{axle}.width"] if on_car else 0.0
        self.grid.show_points(corner.points, filed.points, self._theme.warning)
        self.curves.show_sweeps(self.sweeps, self._before if corner != filed else None)
        self.readout.show_figures(self.sweeps)
        self.rig.set_reach(self.sweeps, can_follow=on_car and bool(corner.points))
        self._show_choices(corner, on_car, corner != filed)
        stem = f"{file_key(axle)}: "
        notices = [n.removeprefix(stem) for n in vehicle.notices if n.startswith(stem)]
        self._tell(self._said + self.sweeps.locks + (notices if on_car else corner.notices))

    def _show_choices(self, corner: Suspension, on_car: bool, moved: bool) -> None:
        own, vehicle, linkage = self.editor.own, self._setups.vehicle, self.sweeps.linkage
        listed = {"": f"{own.name}, on the car"} if own else {}
        is_shipped = corner.file in SUSPENSIONS.shipped_names() and not moved
        chosen = "" if on_car else str(corner.file) if is_shipped else _SPARE
        listed |= {_SPARE: corner.name} if chosen == _SPARE else {}
        set_items(self.chooser, listed | {name: name for name in SUSPENSIONS.shipped_names()})
        self.chooser.setCurrentIndex(self.chooser.findData(chosen))
        self.axle.setCurrentIndex(self.axle.findData(self.editor.axle))
        kind = f"{linkage.title}." if linkage else "Measured curves."
        place = "The car follows each edit." if on_car else "It is not on the car."
        self.about.setText(f"{kind} {place}")
        mount = self.buttons["mount"]
        mount.setText("Take it off" if on_car else "Put it on the car")
        mount.setDefault(not on_car)
        mount.setEnabled(takes_files(vehicle))
        self.buttons["reset"].setEnabled(moved)
        self.buttons["copy"].setEnabled(linkage is not None)

    def _tell(self, notices: list[str]) -> None:
        say(
            self.message,
            sentences(list(dict.fromkeys(notices))) or _HINT,
            "warning" if notices else "dim",
        )

    def _attempt(self, edit: Callable[[], list[str] | None]) -> None:
        """A refused edit leaves the last good linkage, and says why."""
        try:
            self._said = edit() or []
        except InputError as error:
            reason, editor = str(error), self.editor
            for prefix in (self._setups.vehicle.title, editor.corner.name, file_key(editor.axle)):
                reason = reason.removeprefix(f"{prefix}: ")
            self._said = [reason, "the car keeps its last good linkage"][: 1 + bool(editor.own)]
        self._stale = True

    def _select(self, point: str) -> None:
        self.grid.choose(point)
        for view in self.views.values():
            view.selection = point
            view.update()

    def _drag(self, point: str, place: Point, gesture: object) -> None:
        self._attempt(lambda: self.editor.drag({point: place}, gesture))
        if self.editor.is_ahead_of_car and not self._car_timer.isActive():
            self._car_timer.start()

    def _update_car(self) -> None:
        self._car_timer.stop()
        if self.editor.is_ahead_of_car:
            self._attempt(self.editor.update_car)

    def _typed(self, point: str, axis: int, text: str) -> None:
        def edit() -> None:
            place = list(self.editor.corner.points[point])
            with about(point):
                place[axis] = parse_quantity(text, "m", displayed("m", "mm"))
            self.editor.move({point: (place[0], place[1], place[2])})

        self._attempt(edit)

    def may_drop_spare(self) -> bool:
        """Asks first if it has points that no file holds."""
        if not self.editor.holds_work:
            return True
        answer = dialogs.ask_to_save(self, self.editor.corner.name)
        return self.save() if answer == dialogs.Button.Save else answer == dialogs.Button.Discard

    def show_corner(self, corner: Suspension | None) -> None:
        """None is the car's own."""
        if self.may_drop_spare():
            self.editor.show_spare(corner)
            if corner is not None:
                self.editor.axle = axle_named(corner, self.editor.axle)
        self._vehicle_changed()

    def _choose_axle(self) -> None:
        """A corner that is not on the car stays, to go on that axle."""
        self.editor.axle = self.axle.currentData()
        self._vehicle_changed()

    def _choose_corner(self) -> None:
        if (name := self.chooser.currentData()) != _SPARE:
            self.show_corner(load_suspension(name) if name else None)

    def _mount_or_take_off(self) -> None:
        self._attempt(self.editor.take_off if self.editor.on_car else self.editor.mount)

    def _copy(self) -> None:
        QApplication.clipboard().setText(points_text(self.editor.corner.points))

    def paste(self) -> None:
        dialog = PasteDialog(self, self.grid.names[max(self.grid.currentRow(), 0) :])
        if dialog.exec() and (table := dialog.table):
            self._attempt(partial(self.editor.paste, table))
        dialog.deleteLater()

    def _ask(self, title: str, suffix: str, use: Callable[[Path], object], name: str = "") -> bool:
        if path := dialogs.use_chosen_file(
            self, title, self._folder / name, suffix, bool(name), use
        ):
            self._folder, self._stale = path.parent, True
        return path is not None

    def ask_for_file(self) -> None:
        self._ask("Open Suspension", "toml csv", lambda p: self.show_corner(load_suspension(p)))

    def save(self) -> bool:
        corner = self.editor.corner
        suffix = "toml" if corner.points else "csv"

        def save(path: Path) -> None:
            self._said = self.editor.save(path)

        return self._ask("Save Suspension", suffix, save, f"{corner.name}.{suffix}")

    def _export(self) -> None:
        save = partial(save_sheet, self.sweeps, theme=self._theme)
        self._ask("Export Curves", "png svg csv", save, f"{self.editor.corner.name} curves.png")
