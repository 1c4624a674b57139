"""Reads `TF_CONFIG`, which tells each process of a job who the others are."""

import json
import os
import re
from typing import NamedTuple

import tensorflow as tf

from mcmemnet.core.errors import UserError

_ROLES = ("chief", "worker")
_EXAMPLE = (
    '{"cluster": {"worker": ["host-a:2222", "host-b:2222"]}, '
    '"task": {"type": "worker", "index": 0}}'
)


class Cluster(NamedTuple):
    """Each worker's `host:port`, the chief's first, and which of them this process is."""

    addresses: tuple[str, ...]
    rank: int


def read_cluster() -> Cluster | None:
    """Returns None if `TF_CONFIG` is unset or names no cluster."""
    if not os.environ.get("TF_CONFIG", "").strip():
        return None
    try:
        resolver = tf.distribute.cluster_resolver.TFConfigClusterResolver()
        roles, role, index = resolver.cluster_spec().as_dict(), resolver.task_type, resolver.task_id
    except json.JSONDecodeError as error:
        raise _bad(f"it is not JSON ({error})") from error
    except (TypeError, ValueError, AttributeError) as error:
        raise _bad(f"TensorFlow can't read it ({error})") from error
    if not roles:
        return None
    addresses = _addresses(roles)
    if index not in range(len(roles.get(role, ()))):
        raise _bad(f'its "task", {role} {index}, is not one of its cluster')
    return Cluster(addresses, addresses.index(roles[role][index]))


def _addresses(roles: dict[str, list[str]]) -> tuple[str, ...]:
    """Refuses what TensorFlow would accept, and then wait on for ever."""
    if others := sorted(set(roles) - set(_ROLES)):
        raise _bad(f'it has the role "{others[0]}", and only "chief" and "worker" have work to do')
    if len(roles.get("chief", ())) > 1:
        raise _bad("it has more than one chief")
    addresses = tuple(address for role in _ROLES for address in roles.get(role, ()))
    for address in addresses:
        port = re.fullmatch(r"\S+:([0-9]+)", address)
        if not port or not 0 < int(port[1]) < 2**16:
            raise _bad(f"{json.dumps(address)} is not host:port")
        if addresses.count(address) > 1:
            raise _bad(f"it lists {address} twice")
    return addresses


def _bad(reason: str) -> UserError:
    return UserError(
        f"TF_CONFIG can't be used: {reason}. It should look like {_EXAMPLE}, with another index "
        "on each machine. To ignore it, add --distribute=none."
    )
