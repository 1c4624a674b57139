"""Kills a server at random moments of writing, and looks for every change that it confirmed."""

import contextlib
import dataclasses
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import requests

from benchmarks._server import Client
from launch import _command
from mcmemnet.core.options import Options, option

WORDS = ("Zoë", "😀", "mill", "naïve", "1987", "river")
AGAIN = 0.4
"""The share of changes that go back to an earlier place, and the share of those that empty it."""
_SECONDS_TO_LIVE = (0.3, 1.5)

Values = Mapping[str, str | None]
"""By the name of their place. None stands for one that was removed."""
Changes = Iterator[tuple[str, str | None]]
"""Never ends. It yields a place and its new value, and sends that when it is resumed."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    folder: str = option("", "A new folder for the server's files.", required=True)
    kills: int = option(20, "How many times to kill.", least=1)
    clients: int = option(3, "How many write at once.", least=1)
    seed: int = option(0, "Seeds the moments.")


class _Sent(NamedTuple):
    """One client's changes: those that were confirmed, in order, and the one without a reply."""

    confirmed: list[tuple[str, str | None]]
    unconfirmed: list[tuple[str, str | None]]


def kill_and_compare(
    flags: Flags,
    start: Callable[[], contextlib.AbstractContextManager[tuple[subprocess.Popen[str], str]]],
    changes: Callable[[Client, str], Changes],
    stored: Callable[[], Values],
) -> None:
    """Prints a line for each kill, and exits with status 1 if a change was lost.

    Args:
        changes: Gets a client, and a name that no other client has had.
        stored: Reads what is on the disk.
    """
    draw, count = random.Random(flags.seed), 0
    expected: dict[str, str | None] = {}
    for kill in range(1, flags.kills + 1):
        with start() as (process, url), ThreadPoolExecutor(flags.clients) as pool:
            writers = [changes(Client(url), f"{kill}-{number}") for number in range(flags.clients)]
            clients = pool.map(_until_killed, writers)
            time.sleep(draw.uniform(*_SECONDS_TO_LIVE))
            process.kill()
            process.wait()
        found = stored()
        for confirmed, unconfirmed in clients:
            count += len(confirmed)
            expected.update(confirmed)
            expected.update(
                (place, value) for place, value in unconfirmed if found.get(place) == value
            )
        lost = sum(found.get(place) != expected.get(place) for place in {*found, *expected})
        _command.print_json({"kills": kill, "changes": count, "stored": len(found), "lost": lost})
        if lost:
            sys.exit(1)


def _until_killed(changes: Changes) -> _Sent:
    sent = []
    with contextlib.suppress(requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
        for change in changes:
            sent.append(change)
    return _Sent(sent[:-1], sent[-1:])
