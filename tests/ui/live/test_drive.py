import gc
import weakref

import workbench as wb
from ui.live.drive import Drive


def test_a_frame_that_a_dock_keeps_does_not_keep_its_drive(qapp):
    drive = Drive(wb.load_vehicle("coupe"), wb.load_map("flat"), {"speed": 10})
    for _ in range(3):
        drive.step_once()
    frame, gone = drive.frame(), weakref.ref(drive)
    drive.close()
    del drive
    gc.collect()
    assert gone() is None
    assert [round(240 * row["time"]) for row in frame.earlier()[0]] == [2, 1]
