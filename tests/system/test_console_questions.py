"""The console's questions: each stands only while its words are true."""

import signal

from harness import eventually
from operating import end_recording, grab


def until_withdrawn(console, answer):
    eventually(lambda: not console.find(answer), f"the withdrawal of {answer}")


def test_an_offer_to_disarm_goes_when_the_shot_begins(desktop):
    grab(desktop)
    desktop.run("arm", "--out", desktop.shots, "--post", "1h")
    console = desktop.console()
    console.see("State: ARMED")
    console.click("End")
    console.see("Disarm it")
    desktop.run("trigger")
    console.see("State: RECORDING")
    assert not console.find("Disarm it")
    end_recording(console)


def test_a_question_outlasts_a_recording_unless_it_was_about_that_one(desktop):
    grab(desktop)
    console = desktop.console()

    def record():
        console.click("Record")
        console.see("State: RECORDING")

    def end_from_elsewhere():
        desktop.run("stop", "--consumer", "archive")
        console.see(r"State: RUNNING \(Not recording")

    record()
    console.click("End")
    _, asked_at, _, _ = console.see("Shot 0001 is recording").extents()
    _, status_at, _, height = console.see("State: RECORDING").extents()
    assert asked_at >= status_at + height
    end_from_elsewhere()
    assert not console.find("End the recording")

    record()
    console.press("ctrl+q")
    console.see("Closing leaves running")
    end_from_elsewhere()
    console.click("Stay")

    record()
    console.click("Stop")
    console.see("Shot 0003 is recording")
    end_from_elsewhere()
    console.see("The recording has ended")
    record()
    console.see("Shot 0004 is recording. Stopping the source ends it")
    console.click("Stop the source")
    console.see("State: STOPPED")


def test_a_rearming_archiver_s_questions_follow_its_shots(desktop):
    grab(desktop)
    desktop.start("archive", "--out", desktop.shots, "--post", "1h", "--rearm")
    console = desktop.console()
    console.see("State: ARMED")
    console.click_row("Consumers", "archive")
    console.click("Stop consumer")
    console.see("archive is armed")
    desktop.run("trigger", "--shot", 7)
    until_withdrawn(console, "Stop it")
    console.click("End")
    console.see("Shot 0007 is recording. It ends now, and no other will be armed")
    console.click("Stop taking shots")
    console.see("State: RUNNING")


def test_no_answer_discards_frames_or_ends_a_shot_that_its_question_did_not_name(desktop):
    grabbers = {ring: grab(desktop, ring=ring) for ring in "ab"}
    desktop.run("arm", "--ring", "a", "--out", desktop.shots, "--post", "1h")
    console = desktop.console("--ring", "a,b")
    console.see("State: ARMED")
    console.press("ctrl+shift+F5")
    console.see("Stop them all")
    grabbers["b"].kill()
    until_withdrawn(console, "Stop them all")
    console.press("ctrl+shift+F5")
    console.see("Shot 0001 is armed.* b: the ring still holds")
    console.click("Keep going")

    desktop.run("disarm", "--ring", "a")
    console.see(r"State: GRABBER LOST \(b\)")
    console.press("ctrl+shift+F5")
    console.see("Discard them")
    desktop.run("arm", "--ring", "a", "--out", desktop.shots, "--post", "1h")
    until_withdrawn(console, "Discard them")


def test_force_is_not_offered_against_a_successor(desktop):
    grab(desktop)
    sync = desktop.start("sync", "--wait", "futex")
    console = desktop.console()
    console.see_row("Consumers", r"^sync \|")
    sync.signal(signal.SIGSTOP)
    console.click_row("Consumers", "sync")
    console.click("Stop consumer")
    console.see("Force it to end")
    sync.kill()
    desktop.start("sync", "--wait", "futex")
    until_withdrawn(console, "Force it to end")
