"""A desktop of its own for the real console: Xvfb, a private /dev/shm and only loopback.

The window is read as a screen reader would read it (AT-SPI), and worked with real mouse and key
events (xdotool), so the program needs no hooks for its tests.
"""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
from pathlib import Path

from accessibility import Reader
from harness import Ringside, eventually
from PIL import ImageGrab

ISOLATE = ["unshare", "--map-current-user", "--keep-caps", "--mount", "--net"]
PREPARE = "mount -t tmpfs tmpfs /dev/shm && ip link set lo up && echo ready && exec sleep infinity"


def can_isolate():
    return subprocess.run([*ISOLATE, "true"], capture_output=True, check=False).returncode == 0


class Desktop(Ringside):
    """Runs every command inside the desktop, and ends all that is in it afterwards."""

    def __init__(self, bin_folder, home, screen="1600x1000", readable=True, alias=None):
        """`alias` is an existing folder at which `home` also appears inside the desktop."""
        super().__init__(bin_folder, home)
        self._runtime = tempfile.TemporaryDirectory()
        options = f"-displayfd 1 -screen 0 {screen}x24 -dpi 96 -nolisten tcp -noreset"
        self._x = self._serve(["Xvfb", *options.split()])
        self.env = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": str(home),
            "DISPLAY": ":" + self._x.stdout.readline().strip(),
            "XDG_RUNTIME_DIR": self._runtime.name,
            "BROWSER": "true",
        }
        bind = 'mount --bind "$1" "$2" && ' if alias else ""
        self._holder = self._serve([*ISOLATE, "sh", "-c", bind + PREPARE, "sh", home, alias or ""])
        assert self._holder.stdout.readline() == "ready\n"
        self._namespace = os.readlink(f"/proc/{self._holder.pid}/ns/mnt")
        self.inside = ["nsenter", "-t", str(self._holder.pid), "-U", "-m", "-n", f"--wd={home}"]
        self.inside.append("--preserve-credentials")
        self._bus = f"unix:path={self._runtime.name}/bus"
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self._bus
        if readable:
            self.env["QT_LINUX_ACCESSIBILITY_ALWAYS_ON"] = "1"
            daemon = ["dbus-daemon", "--session", "--print-address", f"--address={self._bus}"]
            self._serve([*self.inside, *daemon], env=self.env).stdout.readline()
            self._reader = Reader(self._bus)

    @staticmethod
    def _serve(words, **options):
        return subprocess.Popen(
            words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, **options
        )

    def __exit__(self, *_):
        # What the console started is detached, but still in this desktop's mount namespace.
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if os.readlink(process / "ns/mnt") == self._namespace:
                    os.kill(int(process.name), signal.SIGKILL)
        super().__exit__()
        self._holder.communicate()
        self._x.terminate()
        self._x.communicate()
        self._runtime.cleanup()

    def start(self, *words, env=None):
        return super().start(*words, under=self.inside, env=self.env | (env or {}))

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.env, check=True, capture_output=True).stdout

    def focus_top_window(self):
        """As a window manager would. Pop-ups and tips, which take no focus, are not so titled."""

        def focused():
            try:
                titled = self.xdotool("search", "--onlyvisible", "--name", " |^Export$")
                self.xdotool("windowfocus", int(titled.split()[-1]))
            except subprocess.CalledProcessError:  # It is closing, or has no full title yet.
                return False
            return True

        eventually(focused, "a window taking the focus")

    def screenshot(self, box=None):
        return ImageGrab.grab(box, xdisplay=self.env["DISPLAY"])

    def console(self, *words, scale=1):
        process = self.start("console", *words, env={"QT_SCALE_FACTOR": str(scale)})

        def appeared():
            assert process.status is None, process.stderr
            return self._reader.application(process.pid)

        return Console(self, process, eventually(appeared, "the console's window"), scale)


class Console:
    """Patterns are regular expressions, matched at the start of an accessible name."""

    def __init__(self, desktop, process, application, scale):
        self._scale = scale
        self.process = process
        self._desktop = desktop
        self._application = application
        self.point("State: ")

    def find(self, pattern, role=None):
        return self._application.find(re.compile(pattern), role)

    def see(self, pattern, role=None):
        """Waits until something of that name is on show."""
        try:
            return eventually(lambda: self.find(pattern, role), pattern)
        except AssertionError as error:
            raise AssertionError(f"{error}; the window shows {self._application.names()}") from None

    def point(self, pattern, role=None, at=(0.5, 0.5)):
        self._point_at(self.see(pattern, role), at)

    def _point_at(self, node, at):
        x, y, width, height = (self._scale * length for length in node.extents())
        self._desktop.xdotool("mousemove", int(x + width * at[0]), int(y + height * at[1]))
        self._desktop.focus_top_window()

    def click(self, label, role="push button"):
        """Waits until the control with exactly that label is enabled, and clicks it."""
        pattern = re.escape(label) + "$"
        eventually(lambda: self.see(pattern, role).enabled(), f"{label} being enabled")
        self.click_on(self.see(pattern, role))

    def click_on(self, node):
        self._point_at(node, (0.5, 0.5))
        self._desktop.xdotool("click", 1)

    def drag(self, pattern, start, end):
        self.point(pattern, at=start)
        self._desktop.xdotool("mousedown", 1)
        self.point(pattern, at=end)
        self._desktop.xdotool("mouseup", 1)

    def carry(self, node, target):
        """Drags `node` onto `target`, in steps, as it takes for a drag to begin."""
        self._point_at(node, (0.3, 0.5))
        self._desktop.xdotool("mousedown", 1, *["mousemove_relative", 6, 1, "sleep", 0.05] * 4)
        self._point_at(target, (0.5, 0.5))
        self._desktop.xdotool(*["mousemove_relative", 1, 1, "sleep", 0.1] * 3, "mouseup", 1)

    def scroll(self, notches):
        """Turns the wheel, away from the operator if positive."""
        self._desktop.xdotool("click", "--repeat", abs(notches), 4 if notches > 0 else 5)

    def pick(self, menu, entry):
        """Chooses a menu's entry by its place, counted from 0."""
        self.press(f"alt+{menu[0].lower()}")
        self._desktop.xdotool("key", *["Down"] * entry, "Return")

    def tab(self, title):
        self.click(title, "page tab")

    def press(self, *keys):
        self._desktop.focus_top_window()
        self._desktop.xdotool("key", *keys)

    def field(self, name):
        """Fields go by their description, which starts with their name."""
        return self.see(re.escape(name) + ": ", "field")

    def fill(self, name, text):
        self.point(re.escape(name) + ": ", "field", at=(0.3, 0.5))
        self._desktop.xdotool("click", 1, "key", "ctrl+a", "type", "--delay", 2, "--", text)
        self.press("Tab")

    def choose(self, name, entry):
        self.point(re.escape(name) + ": ", "field")
        self._desktop.xdotool("click", 1, "type", "--delay", 2, "--", entry)
        self.press("Return")

    def type_into_dialog(self, title, path):
        self.point(title + "$")
        self._desktop.xdotool("type", "--delay", 2, "--", path)
        self.press("Return")
        eventually(lambda: not self.find(title + "$"), "the dialog closing")

    def cell(self, table, name):
        def named():
            return next((c for c in self.see(table + "$", "tree").cells() if c.name == name), None)

        return eventually(named, f"{name} in {table}")

    def click_row(self, table, name):
        self.click_on(self.cell(table, name))

    def rows(self, table):
        """Each row's cells, joined by " | "."""
        return [" | ".join(row) for row in self.see(table + "$", "tree").rows()]

    def see_row(self, table, pattern):
        def matching():
            return next((row for row in self.rows(table) if re.search(pattern, row)), None)

        try:
            return eventually(matching, pattern)
        except AssertionError as error:
            raise AssertionError(f"{error}; {table} holds {self.rows(table)}") from None
