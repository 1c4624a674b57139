"""Input at and far past the limits, in a process with capped memory and processor time."""

import gzip
import json
import subprocess
import sys
import tarfile

import pytest

from mcmemnet import Question
from mcmemnet.core import limits
from tests import invented

_CAPPED = r"""
import re, resource, sys, time
from launch import _command, evaluate

def run(data):
    flags = [f"--model_dir={sys.argv[1]}", f"--data={data}", "--split=all", "--nodownload"]
    try:
        _command.run(evaluate.main, evaluate.Flags, flags)
    except SystemExit as stopped:
        print(stopped.code)

run(sys.argv[2])  # The caps are on top of what a small file needs.
used = 1024 * int(re.search(r"VmData:\s+(\d+)", open("/proc/self/status").read())[1])
resource.setrlimit(resource.RLIMIT_DATA, (used + 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 120,) * 2)
for data in sys.argv[3:]:
    run(data)
"""


def ask(passage, candidates):
    return Question(passage=passage, question="___", candidates=(*candidates,), answer="a")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_input_at_the_limits_is_read_and_past_them_refused(trained_run, tmp_path, pytestconfig):
    longest, many = "a " * (limits.PASSAGE_BYTES // 2 - 1) + "7", range(limits.CANDIDATES - 1)
    at_limits = [
        ask(longest, ["a", *(f"{'a ' * 40}{number}" for number in many)]),
        ask("a . " + longest[4:], ["a " * length for length in range(1, 40)]),
    ]
    past = [ask(longest * 19, "a"), ask("a", ["a", *map(str, range(200_000))])]
    bomb, archive = tmp_path / "bomb.jsonl.gz", tmp_path / "member.tar"
    bomb.write_bytes(gzip.compress(b'{"passage": "') + gzip.compress(b"a" * 2**24) * 256)
    member = tarfile.TarInfo("cnn/questions/test/a.question")
    member.size = limits.MEMBER_BYTES + 1
    archive.write_bytes(member.tobuf())
    paths = [
        invented.source(tmp_path / "small.jsonl"),
        invented.source(tmp_path / "at.jsonl", at_limits),
        invented.source(tmp_path / "past.jsonl", [ask("a", "a"), *past]),
        *(bomb, archive),
    ]
    command = [sys.executable, "-c", _CAPPED, trained_run("self_supervised"), *paths]
    done = subprocess.run(command, capture_output=True, text=True, cwd=pytestconfig.rootpath)
    assert done.returncode == 0, done.stderr[-1000:]
    _, at, beyond, *statuses = map(json.loads, done.stdout.splitlines())
    assert (at["questions"], at.get("unanswerable")) == (2, None)
    assert (beyond["questions"], beyond["unanswerable"], statuses) == (3, 2, [2, 2])
    for message in (
        "past.jsonl, line 2: it is too long (the limits are 200,000 bytes",
        "past.jsonl, line 3: it is too long",
        "bomb.jsonl.gz, line 1 is over the limit of 4,000,000 bytes",
        "a.question is over the limit of 1,000,000,000 bytes",
    ):
        assert message in done.stderr
