import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QPushButton, QStyleOptionComboBox, QTabBar

import workbench as wb
from presets.maps.map import is_map
from ui.features.lessons.feature import Lessons
from ui.features.tyres.feature import Tyres
from ui.features.workspaces.feature import PLANS, Workspaces
from ui.widgets.controls import ComboBox

CTRL, LEFT = Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.LeftButton


def showing(user):
    user.let_paint(3)
    return {name for name, dock in user.context.layout.docks.by_name.items() if dock.isVisible()}


def tab_bars(user):
    bars = user.window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
    seen = [
        bar for bar in bars if bar.isVisible() and bar.geometry().intersects(user.window.rect())
    ]
    return sorted([bar.tabText(i) for i in range(bar.count())] for bar in seen)


@pytest.mark.slow
def test_each_workspace_shows_its_own_docks_and_fits_1280_by_720(user):
    assert user.context.layout.docks.by_name["Plots"].height() < 0.23 * user.window.height()
    user.window.resize(1280, 720)
    for key, name in zip("2351" * 2, ("Analyse", "Tune", "Teach", "Drive") * 2, strict=True):
        user.tap(key, CTRL)
        plan = PLANS[name][:3]
        assert showing(user) == {dock for side in plan for dock in side}
        assert tab_bars(user) == sorted(list(side) for side in plan if len(side) > 1)
        assert user.window.size().toTuple() == (1280, 720)
        assert user.context.viewport.width() >= 560
    for key in "345":
        user.tap(key, CTRL)
        user.bot.wait(30)
    assert user.window.size().toTuple() == (1280, 720)


@pytest.mark.parametrize("command", ["tyre_lab", "find"])
def test_the_start_page_gives_way_to_what_a_command_shows(user, command):
    user.tap("h", CTRL)
    assert user.feature(Workspaces).on_start_page
    user.context.actions[command].trigger()
    assert not user.feature(Workspaces).on_start_page


@pytest.mark.slow
def test_each_workspace_is_remembered_apart_and_resets_apart(start):
    first = start()
    first.context.layout.docks.by_name["Plots"].close()
    first.tap("3", CTRL)
    first.context.layout.docks.show("Energy")
    first.tap("4", CTRL)
    assert first.feature(Tyres).in_lab
    first.leave()
    user = start()
    assert "Plots" not in showing(user) and len(tab_bars(user)) == 2
    user.tap("3", CTRL)
    assert {"Energy", "Plots"} <= showing(user) and len(tab_bars(user)) == 2
    user.context.actions["reset_layout"].trigger()
    assert "Energy" not in showing(user)
    user.tap("1", CTRL)
    assert "Plots" not in showing(user)


@pytest.mark.slow
def test_the_start_page_draws_and_opens_vehicles_and_recent_files(user, coupe, tmp_path, qtbot):
    coupe.with_values({"chassis.mass": 1333}).save(tmp_path / "R&D.toml")
    user.context.files.open(tmp_path / "R&D.toml")
    user.tap("h", CTRL)
    page = user.feature(Workspaces).page
    user.until(lambda: not any(card.icon().isNull() for card in page.gallery.cards.values()))
    own, *shipped = page.gallery.cards
    assert own == str(tmp_path / "R&D.toml") and set(shipped) == set(wb.Vehicle.names())
    assert len(page.lessons) == 15
    qtbot.mouseClick(page.gallery.cards["rally"], LEFT)
    assert not page.isVisible() and user.context.setups.vehicle.name == "rally"
    user.tap("h", CTRL)
    next(each for each in page.findChildren(QPushButton) if each.text() == "R&&D.toml").click()
    assert user.context.setups.vehicle["chassis.mass"] == 1333
    user.tap("h", CTRL)
    user.hold(Qt.Key.Key_W)
    user.until(lambda: user["speed"] > 0.5)
    assert not page.isVisible()


@pytest.mark.slow
def test_a_dropped_file_goes_where_it_belongs(user, coupe, samples, tmp_path):
    def drop(path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path)])
        for sort in (QDragEnterEvent, QDropEvent):
            event = sort(QPointF(700, 300), Qt.DropAction.CopyAction, data, LEFT, Qt.NoModifier)
            QApplication.sendEvent(user.window, event)

    window, runs = user.window, user.context.runs
    coupe.save(tmp_path / "mine.TOML")
    wb.simulate(coupe, duration=0.5).save(tmp_path / "short.run")
    (tmp_path / "class.toml").write_text(wb.load_lesson("slip-ratio").text, encoding="utf-8")
    for path, opened in {
        tmp_path / "mine.TOML": lambda: window.context.setups.vehicle.name == "mine",
        samples / "map-1.toml": lambda: window.context.controller.map.name == "map-1",
        tmp_path / "short.run": lambda: runs.review and len(runs.recording()) == 121,
        tmp_path / "class.toml": lambda: window.feature(Lessons).lesson,
    }.items():
        drop(path)
        user.until(opened)
        assert window.context.settings.recent_files[0] == str(path)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.toml", 'format = 1\nbase = "flat"\nslope = 0.1', True),
        ("a.toml", 'format = 1\nkind = "map"\nslope = oops', True),
        ("a.toml", 'format = 1\nbase = "coupe"', False),
        ("a.csv", "distance;height\n0;0\n", True),
        ("a.csv", "time,distance,height\n0,0,0\n", False),
    ],
)
def test_a_map_is_told_from_a_vehicle_and_a_log(tmp_path, name, text, expected):
    (tmp_path / name).write_text(text)
    assert is_map(tmp_path / name) is expected


@pytest.mark.slow
def test_a_small_window_opens_with_its_docks_as_they_were_left(start):
    first = start()
    first.window.resize(1280, 700)
    first.let_paint(3)
    first.context.actions["reset_layout"].trigger()
    first.let_paint(3)
    size = first.context.layout.docks.by_name["Forces"].size()
    first.leave()
    second = start()
    second.let_paint(3)
    assert second.context.layout.docks.by_name["Forces"].size() == size


def test_a_dock_is_named_by_its_tab_or_else_by_its_title_bar(user):
    docks = user.context.layout.docks.by_name
    user.until(lambda: docks["Forces"].property("tabbed"))
    for name in ("Free body", "Tyres", "Sound"):
        docks[name].hide()
    user.until(lambda: not docks["Forces"].property("tabbed"))
    assert docks["Parameters"].property("tabbed") and not docks["Plots"].property("tabbed")


@pytest.mark.slow
def test_a_maps_notices_show_as_it_opens(user, tmp_path):
    rows = "0,0,5,5,1\n90,0,5,5,1\n90,80,5,5,1\n0,80,5,5,1\n0,0,5,5,1\n"
    (tmp_path / "oval.csv").write_text("x_m,y_m,w_tr_right_m,w_tr_left_m,banking\n" + rows)
    user.context.files.open(tmp_path / "oval.csv")
    user.until(lambda: "oval.csv: skipped 'banking'" in user.context.viewport.notice)


def test_a_narrow_window_gives_up_buttons_and_keeps_its_menus(user):
    menus, tool_bar = user.window.menuBar(), user.context.actions.tool_bar
    for width, is_whole in ((1280, True), (1024, False), (1280, True)):
        user.window.resize(width, 720)
        user.until(lambda width=width: menus.width() == width)
        user.let_paint(3)
        last = menus.actionGeometry(menus.actions()[-1])
        assert last.isValid() and menus.actionAt(last.center()) and last.right() < tool_bar.x()
        assert tool_bar.widgetForAction(tool_bar.actions()[-1]).isVisible() == is_whole


def test_the_start_page_fits_a_small_screen_with_six_recent_files(user, tmp_path):
    for number in range(7):
        (path := tmp_path / f"{number}.csv").touch()
        user.context.settings.remember_file(path)
    user.window.resize(1280, 720)
    user.tap("h", CTRL)
    page = user.feature(Workspaces).page
    user.until(lambda: page.width() == 1280 and page.again.isVisible())
    assert page.recent.count() == 6
    assert page.widget().minimumSizeHint().height() <= page.viewport().height()


def test_a_name_that_is_too_long_for_its_list_keeps_both_ends(qtbot):
    qtbot.addWidget(box := ComboBox())
    box.addItem("my-formula-student-front")
    box.resize(110, 24)
    box.initStyleOption(option := QStyleOptionComboBox())
    start, end = option.currentText.split("…")
    assert start.startswith("my-") and end.endswith("front")
