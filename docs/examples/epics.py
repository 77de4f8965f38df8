#!/usr/bin/env python3
"""Puts one ring's state, shot number and arming on EPICS Channel Access, with caproto.

    docs/examples/epics.py --ring main --out shots --prefix CAM: --interfaces 127.0.0.1
    caproto-put CAM:Shot 42; caproto-put CAM:Arm 1; caproto-put CAM:Trigger 1

Channel Access has no authentication: whoever can reach the server can arm and trigger.
"""

import asyncio
import json
from typing import Any

from caproto import ChannelType
from caproto.server import PVGroup, pvproperty, run, template_arg_parser

import ringside


class Camera(PVGroup):  # type: ignore[misc]
    state = pvproperty(name="State", value="no ring", dtype=ChannelType.STRING, read_only=True)
    frames = pvproperty(name="Frames", value=0.0, read_only=True, doc="Published in this run")
    shot = pvproperty(name="Shot", value=1, doc="The number that the next Arm uses")
    arm = pvproperty(name="Arm", value=0, doc="Write 1 to arm, and 0 to disarm")
    trigger = pvproperty(name="Trigger", value=0, doc="Write 1 to fire")

    def __init__(self, options: Any, **ioc_options: Any) -> None:
        super().__init__(**ioc_options)
        self.options = options

    async def command(self, *words: str) -> None:
        """Runs a command on the ring. If it fails, so does the client's write."""
        line = [self.options.program, *words, "--ring", self.options.ring, "--json"]
        process = await asyncio.create_subprocess_exec(*line, stdout=asyncio.subprocess.PIPE)
        output, _ = await process.communicate()
        if process.returncode != 0:
            raise ringside.Error(json.loads(output).get("error"))

    async def follow(self, _: Any) -> None:
        while True:
            state, frames = read_state(self.options.ring)
            armed = int(state in ("armed", "recording", "flushing"))
            for variable, value in (self.state, state), (self.frames, frames), (self.arm, armed):
                if variable.value != value:
                    await variable.write(value, verify_value=False)  # Without calling a putter.
            await asyncio.sleep(0.1)

    @arm.putter  # type: ignore[untyped-decorator]
    async def _arm(self, _: Any, value: int) -> None:
        if value:
            window = ["--pre", self.options.pre, "--post", self.options.post]
            shot = str(self.shot.value)
            await self.command("arm", "--out", self.options.out, "--shot", shot, *window)
        else:
            await self.command("disarm")

    @trigger.putter  # type: ignore[untyped-decorator]
    async def _trigger(self, _: Any, value: int) -> int:
        if value:
            ringside.trigger(self.options.ring, source="EPICS")
        return 0


def read_state(ring: str) -> tuple[str, float]:
    """The live archiver's state, or else the run's; and the frames published."""
    try:
        status = ringside.status(ring)
    except ringside.Error:
        return "no ring", 0
    records = [consumer["status"] for consumer in status["consumers"] if consumer["alive"]]
    states = [record["state"] for record in records if record.get("role") == "archive"]
    return next(iter(states), status["end"] or "running"), status["published"]


def main() -> None:
    parser, split = template_arg_parser(default_prefix="CAM:", desc=__doc__)
    parser.add_argument("--ring", default="main")
    parser.add_argument("--out", required=True, help="the folder of the shots")
    parser.add_argument("--pre", default="500ms")
    parser.add_argument("--post", default="1s")
    parser.add_argument("--program", default="ringside")
    options = parser.parse_args()
    ioc_options, run_options = split(options)
    camera = Camera(options, **ioc_options)
    run(camera.pvdb, startup_hook=camera.follow, **run_options)


if __name__ == "__main__":
    main()
