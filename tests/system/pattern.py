"""The test pattern in NumPy, from the formula in docs/profiles.md."""

import numpy as np


def wave(phase):
    part = phase % 2048
    swing = part * (2048 - part) // 512
    return np.where(phase % 4096 < 2048, 2048 + swing, 2048 - swing)


def pattern_levels(frame_id, width, height, channel=0):
    """One channel of a frame, from 0 to 65535."""
    y, x = np.mgrid[:height, :width]
    u = 16 * (x + 176 + 24 * channel)
    v = 16 * (y + frame_id // 16 % 256 + 192)
    glow = wave(u + wave(v) // 4) * wave(v + wave(u + 1024) // 4) // 4096
    scene = 2048 + glow * (2560 + wave(6 * glow) // 4) // 256 + wave(2 * u + v)
    holes = [(frame_id + row) * 0x9E3779B97F4A7C15 % 2**64 >> 56 for row in range(height)]
    tape = np.where(np.array(holes)[:, None] >> x % 8 & 1, 32768, 4096)
    return np.where(x < 8, tape, scene)


def pattern_frame(frame_id, width, height, depth=8, channels=1):
    """A frame of unsigned samples, shaped as `ringside export` writes it."""
    planes = [pattern_levels(frame_id, width, height, channel) for channel in range(channels)]
    if channels == 4:
        planes[3][:] = 65535
    levels = planes[0] if channels == 1 else np.stack(planes, axis=-1)
    return (levels >> 16 - depth).astype(np.uint8 if depth == 8 else np.uint16)
