"""The console's picture tools and panels."""

import csv
import signal

import numpy as np
import pytest
from desktop import Desktop
from harness import eventually
from operating import frozen_frame, grab, pointed
from pattern import pattern_frame
from PIL import Image


def test_the_picture_tools_read_the_frame_as_recorded(desktop):
    grab(desktop)
    console = desktop.console()
    frame = frozen_frame(console)
    console.press("comma")
    console.see(f"frame {frame - 1:,} ")
    pixels = pattern_frame(frame - 1, 96, 64)

    console.press("t", "h")
    x, y, value = pointed(console, (0.45, 0.2))
    assert value == pixels[y, x] and x < 48 and y < 32

    console.fill("Black level", 0)
    console.fill("White level", 255)
    console.press("Escape", "ctrl+s")
    snapshot = eventually(lambda: next(desktop.folder.glob("snapshot-*.png"), None), "a snapshot")
    np.testing.assert_array_equal(np.asarray(Image.open(snapshot))[..., 0], pixels.T)

    console.press("l")
    console.drag("Picture", (0.5, 0.0), (0.5, 0.999))
    console.see("Legend: value along the line")
    for name in ("line.csv", "line.png", "line.pdf"):
        console.click("Save the right plot as PNG, PDF or CSV")
        console.type_into_dialog("Save the plot", desktop.folder / name)
        eventually((desktop.folder / name).exists)
    rows = csv.DictReader((desktop.folder / "line.csv").read_text().splitlines())
    assert [int(row["y"]) for row in rows] in (pixels[31].tolist(), pixels[32].tolist())
    assert len(Image.open(desktop.folder / "line.png").getcolors(1 << 20)) > 10
    assert (desktop.folder / "line.pdf").read_bytes().startswith(b"%PDF")


def test_the_wheel_zooms_about_the_pointer_and_dragging_pans(desktop):
    grab(desktop)
    console = desktop.console()
    frozen_frame(console)
    near, far = (0.4, 0.3), (0.6, 0.7)
    fitted = pointed(console, far)
    anchor = pointed(console, near)
    console.scroll(3)
    assert pointed(console, near) == anchor
    doubled = pointed(console, far)
    assert doubled[0] - anchor[0] == pytest.approx((fitted[0] - anchor[0]) / 2, abs=1)
    console.drag("Picture", near, far)
    assert pointed(console, far) == anchor
    console.press("f")
    assert pointed(console, far) == fitted
    console.press("1")
    console.see("100%$")
    assert pointed(console, (0.5, 0.5))[:2] == pytest.approx((48, 32), abs=1)


def test_panels_keep_a_handle_and_their_places(desktop):
    console = desktop.console()

    def button(panel, name):
        parts = console.see(panel + "$", "frame").shown_children()
        return next((part for part in parts if part.name == name), None)

    # Under a tab a panel needs no title bar; alone, it needs one to be moved by.
    assert not button("Plots", "Float")
    for neighbour in (8, 9):
        console.pick("View", neighbour)
    eventually(lambda: button("Plots", "Float"), "a title bar")
    console.pick("View", 6)
    console.click_on(eventually(lambda: button("Contrast", "Close")))
    eventually(lambda: not console.find("Histogram"))
    console.press("ctrl+q")
    console.process.wait(timeout=30)

    console = desktop.console()
    assert not console.find("Histogram") and not console.find("Events$", "page tab")
    console.pick("View", 10)  # Reset the layout.
    console.see("Histogram")
    console.see("Events$", "page tab")


def test_the_readings_plot_keeps_one_frames_flash_at_every_span_and_after_the_run(desktop):
    footage = np.full((600, 48, 64), 10, "u1")
    footage[500, 24, 32] = 250
    np.save(desktop.folder / "flash.npy", footage)
    (desktop.folder / "all.toml").write_text('[[region]]\nname = "all"\nrect = [0, 0, 64, 48]\n')
    console = desktop.console()
    console.choose("Right plot", "Readings")
    desktop.start("sync", "--regions", "all.toml")
    source = ["--source", "flash.npy", "--rate", 400, "--loop"]
    grabber = desktop.start("grab", *source)
    console.see("Legend: .*all.max")
    desktop.until_published("main", desktop.ring_status("main")["published"] + 1200)
    grabber.signal(signal.SIGTERM).wait()
    console.see("State: STOPPED")
    for span in ("10 s", "1 min", "1 h"):
        console.choose("Span", "last " + span)
        console.click("Save the right plot as PNG, PDF or CSV")
        console.type_into_dialog("Save the plot", table := desktop.folder / f"{span}.csv")
        eventually(table.exists)
        rows = csv.DictReader(table.read_text().splitlines())
        assert {row["y"] for row in rows if "all.max" in row["trace"]} == {"10", "250"}


@pytest.mark.usefixtures("desktop")  # For its skips.
def test_a_layout_from_a_large_screen_leaves_room_for_the_picture_on_a_small_one(
    bin_folder, tmp_path
):
    with Desktop(bin_folder, tmp_path, "3000x2000") as large:
        console = large.console()
        large.xdotool(
            "search", "--name", "– Ringside", "windowmove", 0, 0, "windowsize", 3000, 2000
        )
        eventually(lambda: console.see("Picture").extents()[2] > 1500)
        console.pick("View", 10)  # Reset the layout.
        eventually(lambda: console.see("Plots$", "frame").extents()[3] > 450)
        console.press("ctrl+q")
        console.process.wait(timeout=30)
    with Desktop(bin_folder, tmp_path, "1366x768") as small:
        console = small.console()
        eventually(lambda: 250 < min(console.see("Picture").extents()[2:]) < 768, "a fair picture")
