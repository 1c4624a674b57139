"""The processes of one run, and how they talk.

The chief runs the ordinary loop and alone uses the run folder. It sends the others the weights and
the questions of each run of steps. So they have no checkpoint, and nothing of theirs can go stale.
"""

import contextlib
import io
import json
import logging
import threading
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from mcmemnet.core.errors import UserError
from mcmemnet.models.spec import Spec
from mcmemnet.training import interrupts
from mcmemnet.training.distributed import strategies

_LOST = (
    tf.errors.AbortedError,
    tf.errors.CancelledError,
    tf.errors.DeadlineExceededError,
    tf.errors.UnavailableError,
)
_AGAIN = "Start the same command on every worker to go on from the last checkpoint."
_log = logging.getLogger("mcmemnet")


class Message(NamedTuple):
    """Plain JSON, and arrays."""

    fields: dict[str, Any]
    arrays: Sequence[np.ndarray] = ()

    def packed(self) -> np.ndarray:
        """Returns it as 64-bit words, which collective ops can carry."""
        file = io.BytesIO()
        for array in (np.array(json.dumps([self.fields, len(self.arrays)])), *self.arrays):
            np.save(file, array, allow_pickle=False)
        file.write(bytes(-file.tell() % 8))
        return np.frombuffer(file.getvalue(), np.int64)

    @classmethod
    def unpacked(cls, words: np.ndarray) -> "Message":
        file = io.BytesIO(words.tobytes())
        fields, count = json.loads(np.load(file, allow_pickle=False).item())
        return cls(fields, [np.load(file, allow_pickle=False) for _ in range(count)])


class Team:
    """One or more workers, each with one or more replicas.

    Attributes:
        chief: Whether this is worker 0.
        replicas: How many share a batch, over all workers.
        own_replicas: The numbers of this worker's.
        over: Whether a worker has sent its last message.
    """

    def __init__(self, distribute: str | None, spec: Spec) -> None:
        self.strategy, (self._addresses, self._rank) = strategies.start(distribute, spec)
        self.workers, self.chief = len(self._addresses), self._rank == 0
        self.replicas = self.strategy.num_replicas_in_sync
        each = self.replicas // self.workers
        self.own_replicas = range(self._rank * each, (self._rank + 1) * each)
        self.over = self.workers == 1
        self._sum = tf.function(self._trace_sum, [tf.TensorSpec([None], tf.int64)])

    def exchange(self, *arrays: Any, **fields: Any) -> list[Message]:
        """Waits until every worker has called it, and returns what each sent, the chief first.

        Raises:
            UserError, KeyboardInterrupt: If another worker has stopped with one.
        """
        if self.workers == 1:
            return [Message(fields, arrays)]
        own = Message(fields, arrays).packed()
        ends = np.cumsum(self._sum(len(own) * (np.arange(self.workers) == self._rank)))
        words = self._sum(np.pad(own, (ends[self._rank] - len(own), ends[-1] - ends[self._rank])))
        messages = [Message.unpacked(part) for part in np.split(words.numpy(), ends[:-1])]
        self.over = any(message.fields.get("last") for message in messages)
        for rank, (heard, _) in enumerate(messages):
            if "error" in heard:
                raise UserError(f"{self._name(rank)} has stopped: {heard['error']}")
            if "interrupt" in heard:
                raise KeyboardInterrupt(heard["interrupt"])
        return messages

    def agree(self, facts: dict[str, Any]) -> None:
        """Refuses to go on, on every worker, unless all have the chief's facts."""
        with interrupts.immediate():  # Another worker may be reading its data for minutes.
            chiefs, *others = [heard["facts"] for heard, _ in self.exchange(facts=facts)]
        for rank, theirs in enumerate(others, 1):
            if differing := [name for name in chiefs if chiefs[name] != theirs.get(name)]:
                self.over = True
                details = [
                    f"{name} is {theirs.get(name)}, not {chiefs[name]}" for name in differing
                ]
                raise UserError(
                    f"{self._name(rank)} disagrees with the chief: {'; '.join(details)}. "
                    "Give every worker the same flags and a copy of the same data."
                )

    def spread(self, stop: threading.Event) -> None:
        """Sets `stop` on every worker if it is set on one."""
        if any(heard["stop"] for heard, _ in self.exchange(stop=stop.is_set())):
            stop.set()

    def _name(self, rank: int) -> str:
        return f"{f'Worker {rank}' if rank else 'The chief'} ({self._addresses[rank]})"

    def _trace_sum(self, words: tf.Tensor) -> tf.Tensor:
        def once_a_worker(context: tf.distribute.experimental.ValueContext) -> tf.Tensor:
            return words * int(context.replica_id_in_sync_group == self.own_replicas[0])

        values = self.strategy.experimental_distribute_values_from_function(once_a_worker)
        return self.strategy.reduce("SUM", values, axis=None)


@contextlib.contextmanager
def joined(distribute: str | None, spec: Spec) -> Iterator[Team]:
    """Yields the team. When one worker stops, the others stop too and say why."""
    team = Team(distribute, spec)
    try:
        team.exchange()  # After a first collective, a missing worker is an error, not a wait.
        yield team
    except _LOST as error:
        if team.workers == 1:
            raise
        raise KeyboardInterrupt(f"Contact with another worker is lost. {_AGAIN}") from error
    except KeyboardInterrupt as interrupt:
        _tell_the_others(team, interrupt=str(interrupt))
        raise
    except (UserError, OSError) as error:
        _tell_the_others(team, error=str(error))
        raise


def _tell_the_others(team: Team, **reason: str) -> None:
    if not team.over:
        _log.info("Stopping, as soon as the other workers have been told why")
        with interrupts.immediate(), contextlib.suppress(UserError, KeyboardInterrupt, *_LOST):
            team.exchange(last=True, **reason)
