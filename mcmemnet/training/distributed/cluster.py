"""Reads `TF_CONFIG`, which tells each process of a job who the others are."""

import json
import os
import re
from typing import Any, NamedTuple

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
    try:
        given = json.loads(os.environ.get("TF_CONFIG", "").strip() or "{}")
    except ValueError as error:
        raise _bad(f"it is not JSON ({error})") from error
    if not isinstance(given, dict):
        raise _bad("it is not a JSON object")
    if not (roles := given.get("cluster")):
        return None
    addresses = _addresses(roles)
    task = given.get("task")
    role, index = (task.get("type"), str(task.get("index"))) if isinstance(task, dict) else ("", "")
    if role not in list(roles) or not index.isdecimal() or int(index) >= len(roles[role]):
        raise _bad(f'its "task", {json.dumps(task)}, is not one of its cluster')
    return Cluster(addresses, addresses.index(roles[role][int(index)]))


def _addresses(roles: Any) -> tuple[str, ...]:
    if not isinstance(roles, dict) or not all(isinstance(hosts, list) for hosts in roles.values()):
        raise _bad('its "cluster" does not map each role to a list of addresses')
    if others := sorted(set(roles) - set(_ROLES)):
        raise _bad(f'it has the role "{others[0]}", and only "chief" and "worker" have work to do')
    if len(roles.get("chief", ())) > 1:
        raise _bad("it has more than one chief")
    addresses = tuple(address for role in _ROLES for address in roles.get(role, ()))
    for address in addresses:
        port = re.fullmatch(r"\S+:([0-9]+)", str(address))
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
