"""Holds the verdicts of recordings against a tally of what their source offered."""

import math
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from recordings import END, FRAME, TRIGGER, manifest, records, table, utc_less_host

MS = 1_000_000


@dataclass
class Offered:
    """Times are nanoseconds on the source's monotonic clock."""

    utc_less_host: int = 0
    by_source: list = field(default_factory=list)
    """What each source published."""
    dropped: list = field(default_factory=list)
    dropped_between: list = field(default_factory=list)
    """Where only the frames around some drops are known."""

    @property
    def published(self):
        return [time for times in self.by_source for time in times]

    def read_tally(self, path):
        (host, utc), *rows = ([*map(int, line.split())] for line in path.read_text().splitlines())
        self.utc_less_host = utc - host
        self.dropped += [time for time, dropped in rows if dropped]
        self.by_source.append([time for time, dropped in rows if not dropped])

    def read_witness(self, folder):
        """From an undisturbed recording of a whole run, whose ids count every frame."""
        self.utc_less_host = utc_less_host(folder)
        frames = table(folder)
        times = frames["host_ns"].tolist()
        self.by_source.append(times)
        self.dropped_between += [
            (times[at], times[at + 1]) for at in np.flatnonzero(np.diff(frames["id"]) != 1)
        ]


@dataclass
class Upsets:
    """What was done to the chain, as far as it bears on verdicts."""

    deaths: list = field(default_factory=list)
    """From and until when a dead process may have kept the evidence from an archiver."""
    stop: float = math.inf
    """Since when a clean stop may have ended a shot early."""


def within(times, start, end):
    return sorted(time for time in times if start <= time < end)


def audit_shot(folder, said, offered, upsets, bridged):
    """Returns its triggers, as labels and times. `said` is the archiver's result for it."""
    shift = utc_less_host(folder) - offered.utc_less_host if bridged else 0
    stored = list(records(folder))
    times = sorted(int(r["host_ns"]) + shift for r, _ in stored if r["type"] == FRAME)
    triggers = [(text, int(r["host_ns"]) + shift) for r, text in stored if r["type"] == TRIGGER]
    facts = manifest(folder)
    start, end = triggers[0][1] - facts["pre_ns"], triggers[0][1] + facts["post_ns"]
    published, dropped = (within(each, start, end) for each in (offered.published, offered.dropped))
    overlaps = [min(end, b) - max(start, a) for a, b in offered.dropped_between]
    story = f"{folder}: {said['verdict']}; offered {len(published)} + {len(dropped)} dropped"

    assert set(times) <= set(published) and len(set(times)) == len(times), story
    assert all(start <= time < end for _, time in triggers), story
    assert stored[-1][0]["type"] == END, story
    whole = times == published and not dropped
    if said["outcome"] == "ended_early":
        assert end > upsets.stop - 500 * MS, story
        assert set(within(published + dropped, start, upsets.stop - 500 * MS)) <= set(times), story
        for source in offered.by_source:  # A stopped merge has got further with some than others.
            kept = sorted(set(source) & set(times))
            assert kept == within(source, start, end)[: len(kept)], story
    elif said["complete"]:
        assert whole and max(overlaps, default=0) < 45 * MS, f"falsely complete: {story}"
    else:
        excuses = [*upsets.deaths, (upsets.stop, math.inf)]
        unknown = any(start < until and since < end + 500 * MS for since, until in excuses)
        assert not whole or unknown or max(overlaps, default=-1) >= 0, f"falsely not: {story}"
        if said["outcome"] == "frames_lost" and not offered.dropped_between and not unknown:
            lost = said["missed"] + said["dropped"]
            assert len(times) + lost == len(published) + len(dropped), f"miscounted: {story}"
    return triggers


def audit_triggers(result, status, found, fired):
    """Each trigger is in one recording, at the time when it was fired, or was reported lost."""
    counts = result["triggers"]
    labels = Counter(label for label, _ in found)
    assert set(labels.values()) <= {1} and set(labels) <= set(fired), labels
    assert counts["started"] == len(result["recordings"])
    assert counts["started"] + counts["noted"] == len(found)
    assert len(found) + counts["lost"] == len(fired), (counts, sorted(set(fired) - set(labels)))
    for label, time in found:
        earliest, latest = fired[label]
        assert earliest - 25 * MS <= time <= latest + 25 * MS, (label, time - earliest)
    flawless = result["complete"] and counts["lost"] == 0
    assert status == 3 or (status == 0 and flawless), (status, counts)
