"""The console's Shots workspace: the log, review, and the movie for a talk."""

import csv
import io
import os
import shutil

import numpy as np
import pytest
from footage import ffmpeg
from harness import eventually
from PIL import Image
from recordings import flip_byte, table
from spot import HEIGHT, WIDTH, moving_spot, record


def shot_times(desktop, recording):
    exported = desktop.folder / f"{recording.name}.csv"
    desktop.run("export", recording, exported)
    with exported.open() as rows:
        return np.array([float(row["shot_time_s"]) for row in csv.DictReader(rows)])


def shots_workspace(desktop, **options):
    console = desktop.console(**options)
    console.tab("Shots")
    return console


def type_in(desktop, console, field, text):
    console.point(field + ": ", "field", at=(0.3, 0.5))
    desktop.xdotool("click", 1, "key", "ctrl+a", "type", "--delay", 2, "--", text)
    console.press("Return")


def test_a_shot_is_found_among_500_then_annotated_trimmed_and_trashed(desktop):
    first = record(desktop, desktop.shots / "shot-0001")
    for number in range(2, 501):
        shutil.copytree(first, desktop.shots / f"shot-{number:04}", copy_function=os.link)
    wanted = desktop.shots / "shot-0217"
    desktop.run("annotate", wanted, "--note", "<b>locked</b> mode", "--meta", "gas=D2")
    console = shots_workspace(desktop)
    console.see("500 shots$")

    console.fill("Search", "date=soon")
    console.see('"soon" is not a date')
    console.fill("Search", "shot=215:217")
    console.see("3 of 500 shots")
    console.click_row("Recordings", "Shot")
    eventually(lambda: console.rows("Recordings")[0].startswith("shot-0215"), "sorting")
    console.fill("Search", "Locked gas=d2")
    console.see("1 of 500 shots")
    console.see_row("Recordings", "shot-0217 . complete, 60 frames.*<b>locked</b> mode")
    console.see("Thumbnails of shot-0217")

    type_in(desktop, console, "New note", "-second thoughts")
    console.see_row("Recordings", "mode; -second thoughts")

    console.click("Trim…")
    console.fill("From", "50")
    console.fill("Until", "10")
    console.click("Make the copy")
    console.see("That range has none of the 60 frames")
    assert not console.find("ALARM")
    console.fill("Until", "60")
    console.click("Make the copy")
    console.see_row("Recordings", "shot-0217-trimmed . complete, 10 frames")

    console.click_row("Recordings", "shot-0217")
    console.click("Trash…")
    _, answer_at, _, height = console.see("Move to the trash").extents()
    assert answer_at + height < console.see("Trash…").extents()[1]  # Out of a double click's way.
    console.click("Move to the trash")
    console.see("It is now in ")
    console.see("1 of 500 shots")
    assert not wanted.exists()
    (trashed,) = desktop.shots.glob(".trash/*/shot-0217")
    desktop.run("verify", trashed)
    assert len(desktop.run("shots", desktop.shots, "--json").json["shots"]) == 500

    console.fill("Browsed folder", str(desktop.folder / "gone"))
    console.see("There is no such folder")
    console.tab("Live")
    assert console.field("Folder").text() == str(desktop.shots)


def test_two_shots_are_compared_on_one_clock_and_measured_afterwards(desktop):
    fast = shot_times(desktop, record(desktop, desktop.shots / "shot-0001"))
    slow = shot_times(desktop, record(desktop, desktop.shots / "shot-0002", rate=100))
    console = shots_workspace(desktop)
    console.click_row("Recordings", "shot-0002")
    console.click("Review")
    console.see("Picture: REVIEW$")
    console.see("Shot 0002: complete")

    console.click("New rectangle")
    console.drag("Picture: REVIEW", (0.45, 0.45), (0.6, 0.8))
    console.see(r"Frame 0 +region1.max 1\d\d\d")
    type_in(desktop, console, "Go to", "41")
    console.see("Frame 41 +region1.max 4321")

    console.click_row("Recordings", "shot-0001")
    console.click("Compare")
    console.see("Picture: REVIEW, no frame now")
    type_in(desktop, console, "Go to", "100 ms")
    leading = np.abs(slow - 0.1).argmin()
    following = np.abs(fast - slow[leading]).argmin()
    assert following > leading
    console.see(f"Frame {leading} +region1")
    console.see(f"Frame {following}$")
    type_in(desktop, console, "Go to", "soon")
    console.see('"soon" is neither a frame nor a time')

    console.tab("Streak and speed")
    console.fill("Pixel size", "2 mm")
    console.point("Picture: REVIEW")
    # The tool is taken up over one picture, and used on the other.
    console.press("Escape", "shift+n", "l")
    console.drag("Picture: REVIEW", (0.2, 0.5), (0.8, 0.5))
    console.see(r"Line \d+ mm")
    console.see("Streak: Frames 0 to 59")
    console.tab("Contrast")
    assert float(console.field("White level").text()) > 1000
    console.click_on(console.see("Close shot-0001", "push button"))
    eventually(lambda: not console.find(f"Frame {following}$"), "the second picture going")
    console.press("ctrl+q")
    assert console.process.wait(timeout=30).stderr == ""


def test_a_shot_that_is_opened_from_outside_is_the_one_that_takes_a_note(desktop):
    elsewhere = desktop.folder / "campaign"
    for name in ("shot-0001", "shot-0002"):
        record(desktop, elsewhere / name)
    console = desktop.console(elsewhere / "shot-0001")
    console.see("Shot 0001: complete")
    console.see("2 shots")
    type_in(desktop, console, "New note", "the older one")
    assert "the older one" in console.see_row("Recordings", "shot-0001.*the older")
    assert not (elsewhere / "shot-0002/annotations.jsonl").exists()


def shown_picture(desktop, console):
    """The frame as the screen has it, without the view's near-black surround."""
    x, y, width, height = console.see("Picture: REVIEW").extents()
    view = np.array(desktop.screenshot((x, y, x + width, y + height)).convert("RGB"))
    _, columns = np.nonzero((view != (0x0A, 0x0C, 0x0F)).any(axis=2)[height // 3 :])
    return Image.fromarray(view[:, columns.min() : columns.max() + 1])


def test_the_movie_and_the_still_are_what_is_shown(desktop):
    record(desktop, desktop.shots / "shot-0001")
    console = shots_workspace(desktop)
    console.click("Review")
    console.see("Picture: REVIEW")
    console.tab("Contrast")
    console.choose("Colour map", "inferno")
    console.fill("Gamma", 2)
    type_in(desktop, console, "Go to", "30")
    console.press("t", "v", "r")
    console.drag("Picture: REVIEW", (0.48, 0.4), (0.52, 0.6))  # It must not become the crop.
    console.see("area, in this frame|x ")
    console.click("Export this…")
    console.choose("Format", "MP4")
    console.fill("Enlargement", 4)
    for caption in ("Time", "Shot"):
        console.click(caption, "check box")
    console.see("Preview$")
    movie = desktop.shots / "shot-0001.mp4"
    movie.write_text("an earlier movie")
    console.click("Start export")
    console.see("That name is taken")
    assert movie.read_text() == "an earlier movie"
    console.click("Replace it")
    console.see_row("Exports", "done, 60 frames")

    console.click("Export this…")
    console.choose("Format", "PNG still")  # The other choices are the movie's.
    console.click("Start export")
    console.see_row("Exports", "done, 1 frame")

    console.point("Picture: REVIEW")
    desktop.xdotool("click", 1)  # Takes the selected area off the picture.
    still = np.array(Image.open(desktop.shots / "shot-0001.png")).astype(int)
    assert still.shape == (4 * WIDTH, 4 * HEIGHT, 3)
    under_the_stamp = slice(WIDTH // 5, None)

    def difference():
        shown = shown_picture(desktop, console).resize((HEIGHT, WIDTH), Image.Resampling.NEAREST)
        return np.abs(np.array(shown) - still[::4, ::4])[under_the_stamp].max()

    eventually(lambda: difference() == 0, "the screen and the still having the same pixels")
    png = ffmpeg("-i", movie, "-vf", r"select=eq(n\,30)", "-c:v", "png", "-f", "image2pipe", "-")
    assert np.abs(np.array(Image.open(io.BytesIO(png))) - still).mean() < 3


def test_any_replayable_file_opens_and_any_other_gets_a_sentence(desktop):
    np.save(desktop.folder / "spot.npy", moving_spot())
    (desktop.folder / "words.txt").write_text("no pixels")
    console = shots_workspace(desktop)
    console.click("Open a file…")
    console.type_into_dialog("Review a file", desktop.folder / "words.txt")
    console.see(".*words.txt.* is not an image")
    console.click("Open a file…")
    console.type_into_dialog("Review a file", desktop.folder / "spot.npy")
    console.see("spot.npy: NumPy.*60 frames")
    console.press("period", "period")
    console.see("2 of 60$")


def test_a_report_says_where_it_is_when_there_is_no_browser(desktop):
    shot = record(desktop, desktop.shots / "shot-0001")
    (bare := desktop.folder / "bare").mkdir()
    (bare / "nsenter").symlink_to(shutil.which("nsenter"))
    (bare / "xdotool").symlink_to(shutil.which("xdotool"))
    desktop.env |= {"PATH": str(bare), "BROWSER": ""}
    console = shots_workspace(desktop)
    console.click("Report")
    console.see(".*no browser could be started: open the report, .*shot-0001.html")
    assert "complete" in shot.with_suffix(".html").read_text()


@pytest.mark.parametrize("finder", ["Report", "Review"])
def test_a_shot_whose_pixels_are_found_damaged_is_no_longer_listed_as_complete(desktop, finder):
    shot = record(desktop, desktop.shots / "shot-0001")
    flip_byte(shot / "pixels-000000.bin", 5000)
    console = shots_workspace(desktop)
    console.press("ctrl+f")
    console.see_row("Recordings", "shot-0001 . complete")
    desktop.xdotool("type", "0001")
    console.press("Down")
    if finder == "Review":
        console.press("Return")
    else:
        console.click("Report")
    console.see_row("Recordings", "shot-0001 . (damaged|incomplete)")


def test_damage_that_a_report_finds_shows_over_the_open_review(desktop):
    shot = record(desktop, desktop.shots / "shot-0001")
    flip_byte(shot / "pixels-000000.bin", int(table(shot)[-1]["offset"]))
    console = shots_workspace(desktop)
    console.click_row("Recordings", "shot-0001")
    console.click("Review")
    console.see("Shot.0001: complete")
    console.click("Report")
    console.see(".*0001: incomplete, .* 1 corrupt")
