"""Every --help, and the man page and the completion that are made from them."""

import re
import subprocess

import pytest
from harness import ROOT

FLAG = r"(?<![\w-])--[a-z][a-z0-9-]*"


def output(*words):
    return subprocess.check_output(words, text=True)


def commands_in(text):
    return re.findall(r"^  (\S+)", text.partition("Commands:\n")[2].split("\n\n")[0], re.M)


def flags_in(text):
    return set(re.findall(rf"^  (?:-h,)?({FLAG})", text, re.M))


@pytest.fixture(scope="module")
def helps(bin_folder):
    """The help of `ringside` and of every command below it, by its words."""
    found, waiting = {}, [()]
    for words in waiting:
        found[words] = output(bin_folder / "ringside", *words, "--help")
        waiting += [(*words, command) for command in commands_in(found[words])]
    assert {("grab",), ("bridge", "serve")} < set(found)
    return found


@pytest.fixture
def complete(bin_folder):
    script = """
        source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _ringside "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"
    """
    start = ("bash", "-c", script, ROOT / "resources/completion/ringside.bash")
    return lambda *words: output(*start, bin_folder / "ringside", *words).split()


def test_every_help_has_examples_that_use_real_flags(helps):
    for words, text in helps.items():
        examples = text.partition("Examples:\n")[2].split("\n\n")[0].splitlines()
        assert examples, words
        for example in examples:
            given = tuple(example.split()[1:])
            command = max((each for each in helps if given[: len(each)] == each), key=len)
            assert command[: len(words)] == words and flags_in(helps[command]), example
            assert set(re.findall(FLAG, example)) <= flags_in(helps[command]), example


def test_the_man_page_has_every_command_and_flag(helps, bin_folder):
    page = output(ROOT / "scripts/man-page", bin_folder / "ringside").replace("\\-", "-")
    sections = dict(section.split("\n", 1) for section in page.split("\n.SS ")[1:])
    assert set(sections) == {" ".join(words) for words in helps if words}
    for name, section in sections.items():
        listed = re.findall(rf"^\.TP\n\\fB\\&(?:-h,)?({FLAG})", section, re.M)
        assert set(listed) == flags_in(helps[tuple(name.split())]), name


def test_bash_completes_every_command_and_flag(helps, complete):
    for words, text in helps.items():
        if commands := commands_in(text):
            assert complete(*words, "")[: len(commands)] == commands
        else:
            assert set(complete(*words, "--")) == flags_in(text) > {"--help"}, words


def test_bash_completes_choices_and_rings(ringside, ring, complete):
    assert complete("sync", "--wait", "") == ["spin", "yield", "futex", "adaptive"]
    assert complete("bridge", "pull", "--to", "x", "--overflow", "d") == ["drop"]
    assert complete("grab", "--rate", "") == ["max"]
    assert complete("nonsense", "") == complete("--version", "") == []
    ringside.start("grab", "--ring", ring, "--size", "8x8")
    ringside.until_published(ring)
    assert ring in complete("bridge", "serve", "--ring", "test-")


@pytest.mark.parametrize("words", [["record"], ["bridge"], ["bridge", "push"], ["bridge serve"]])
def test_an_unknown_command_points_to_the_help(ringside, words):
    assert "--help`" in ringside.refuses(*words)
