"""`ringside bench` and --trace. These check counts and arithmetic, never a speed."""

import csv
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT, eventually

HEADING = "run,sequence,published_ns,taken_ns\n"


def cases_of(process):
    return {case["name"]: case for each in process.json["experiments"] for case in each["cases"]}


def rings_of(process):
    return list(Path("/dev/shm").glob(f"ringside.bench-{process.pid}-*"))


@pytest.mark.parametrize(
    ("experiment", "case", "count"),
    [
        ("latency", "", 2),
        ("throughput", "", 4),
        ("bandwidth", "random, 8 B to 4 kB", 1),
        ("waits", "irregular", 2),
        ("consumers", "polling", 3),
        ("group", "", 2),
        ("processes", "batches, 256 slots", 5),
        ("placement", "adaptive, threads, free", 1),
        ("schedulers", "default, 3", 1),
    ],
)
def test_every_transport_delivers_every_message(ringside, experiment, case, count):
    length = ("--runs", 1, "--frames", 300, "--duration", "4ms")
    bench = ringside.run("bench", experiment, "--case", case, *length, "--json")
    counts = [(c["messages"]["median"], c["lost"]["max"]) for c in cases_of(bench).values()]
    assert counts == [(300, 0)] * count
    assert not rings_of(bench)


def test_the_datagrams_table_has_one_column_of_losses(ringside):
    bench = ringside.run("bench", "datagram", "--runs", 1, "--frames", 20, status=None)
    (heading,) = (line for line in bench.stdout.splitlines() if line.startswith("case"))
    assert heading.split()[-3:] == ["allocations", "messages", "lost"]


def test_the_page_has_its_plots_and_loads_nothing(ringside):
    words = ("latency", "allocation", "--runs", 2, "--frames", 200, "--report", "bench.html")
    bench = ringside.run("bench", *words, "--json")
    assert sum(count for _, count in cases_of(bench)["ringside"]["histogram"]) == 400
    page = (ringside.folder / "bench.html").read_text()
    assert page.count("<svg") == 3 and "malloc, free" in page
    assert not any(word in page for word in ("<script", "src=", "http:", "https:", "nan", "inf"))


def test_a_stop_ends_a_long_run_and_leaves_no_ring(ringside):
    words = ("bandwidth", "--case", "100 B", "--duration", "10min", "--json")
    bench = ringside.start("bench", *words)
    eventually(lambda: rings_of(bench), "the benchmark's ring")
    bench.signal(signal.SIGTERM).wait()
    assert "stopped early" in bench.json["method"]
    assert not rings_of(bench)


def test_bad_input_is_refused_before_anything_runs(ringside):
    assert "--list" in ringside.refuses("bench", "latncy")
    assert "nothing" in ringside.refuses("bench", "--case", "nothing")
    assert "1ms" in ringside.refuses("bench", "--duration", "0")
    assert ".html" in ringside.refuses("bench", "--report", "notes.txt")
    assert "rate" in ringside.refuses("bench", "--rate", "0.1")


def test_a_frames_latency_is_the_worst_over_its_consumers(ringside):
    rows = {"a.csv": [100, 5000, 100, 100], "b.csv": [900, 100, 20_000]}
    for name, latencies in rows.items():
        lines = [f"7,{n},{n * 10_000},{n * 10_000 + late}\n" for n, late in enumerate(latencies)]
        (ringside.folder / name).write_text(HEADING + "".join(lines) + "7,9,9")
    bench = ringside.run("bench", "--from-trace", "a.csv", "--from-trace", "b.csv", "--json")
    worst = cases_of(bench)["the worst"]
    keys = ("messages", "p50_ns", "max_ns", "within_200ns", "within_1us", "within_period")
    assert [worst[key]["median"] for key in keys] == [3, 5000, 20_000, 0, 1 / 3, 2 / 3]


@pytest.mark.parametrize(
    ("text", "words"),
    [("", "not a trace"), (HEADING, "no frames"), (HEADING + "1,2,3\n", "line 2")],
)
def test_a_file_that_is_no_trace_is_refused(ringside, text, words):
    (ringside.folder / "t.csv").write_text(text)
    assert words in ringside.refuses("bench", "--from-trace", "t.csv")


def test_grab_and_its_consumers_trace_every_frame(ringside, ring):
    sync = ringside.start("sync", "--ring", ring, "--trace", "sync.csv", "--json")
    archive = ringside.start("archive", "--ring", ring, "--out", "rec", "--trace", "archive.csv")
    grab = ("--size", "16x16", "--rate", "max", "--frames", 3000, "--min-consumers", 2)
    ringside.run("grab", "--ring", ring, *grab, "--trace", "grab.csv")
    sync.wait()
    archive.wait()

    def rows(name):
        lines = (ringside.folder / name).read_text().splitlines()
        return [[int(field) for field in row] for row in csv.reader(lines[1:])]

    published = [row[:3] for row in rows("grab.csv")]
    assert [row[1] for row in published] == list(range(3000))
    assert [row[:3] for row in rows("sync.csv")] == published
    assert [row[:3] for row in rows("archive.csv")] == published
    assert max(row[3] - row[2] for row in rows("sync.csv")) == sync.json["latency_ns"]["max"]


def test_a_trace_replaces_nothing_and_a_failed_start_leaves_none(ringside, ring):
    (ringside.folder / "old.csv").write_text("mine")
    assert "old.csv" in ringside.refuses("sync", "--ring", ring, "--trace", "old.csv")
    assert (ringside.folder / "old.csv").read_text() == "mine"
    ringside.refuses("grab", "--ring", ring, "--source", "absent.tif", "--trace", "new.csv")
    assert not (ringside.folder / "new.csv").exists()


def test_a_short_version_of_the_million_frames_loses_none(bin_folder, tmp_path):
    script = ROOT / "tests/bench/end_to_end.py"
    flags = ["--frames", "9000", "--bin", bin_folder, "--folder", tmp_path]
    output = subprocess.check_output([sys.executable, script, "million", *flags], text=True)
    assert output.count("each received 9,000, none missed or corrupt") == 6
