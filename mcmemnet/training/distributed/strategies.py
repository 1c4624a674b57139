"""Starts the `tf.distribute` strategy that `--distribute` and `TF_CONFIG` ask for.

A step of the paper's networks is too short to pay for a message, so more machines serve them only
by sharing a sweep's runs.
"""

import contextlib
import functools
import logging

import tensorflow as tf

from mcmemnet.core.errors import UserError
from mcmemnet.models.spec import Spec
from mcmemnet.runs.config import SHARING_MODELS
from mcmemnet.training import interrupts
from mcmemnet.training.distributed.cluster import Cluster, read_cluster

_ALONE = Cluster(("",), 0)
_log = logging.getLogger("mcmemnet")


def start(distribute: str | None, spec: Spec) -> tuple[tf.distribute.Strategy, Cluster]:
    """Returns once every worker has come. One process is a cluster of one."""
    if distribute == "mirrored":
        return _mirrored(), _ALONE
    cluster = read_cluster()
    if distribute == "multi_worker" and not cluster:
        raise UserError(
            "--distribute=multi_worker needs the environment variable TF_CONFIG, which names the "
            "workers. Set it on each machine, or leave the flag out."
        )
    if not cluster or len(cluster.addresses) == 1:
        return tf.distribute.get_strategy(), _ALONE
    if not spec.shares_batches:
        raise UserError(
            f"TF_CONFIG names {len(cluster.addresses)} workers, but only --model={SHARING_MODELS} "
            f"can be shared among them. To train {spec.name} on this machine alone, add "
            "--distribute=none."
        )
    return _multi_worker(cluster), cluster


def _mirrored() -> tf.distribute.Strategy:
    kind = "GPU" if tf.config.get_visible_devices("GPU") else "CPU"
    cpu = tf.config.list_physical_devices("CPU")[0]
    if kind == "CPU" and not tf.config.get_logical_device_configuration(cpu):
        two_devices = [tf.config.LogicalDeviceConfiguration()] * 2
        with contextlib.suppress(RuntimeError):  # TensorFlow has started: the warning says so.
            tf.config.set_logical_device_configuration(cpu, two_devices)
    devices = tf.config.list_logical_devices(kind)
    if len(devices) == 1:
        _log.warning(f"--distribute=mirrored has no effect: this process has one {kind} device.")
    return tf.distribute.MirroredStrategy([device.name for device in devices])


@functools.cache  # A process can start its server only once.
def _multi_worker(cluster: Cluster) -> tf.distribute.Strategy:
    own = cluster.addresses[cluster.rank]
    others = ", ".join(address for address in cluster.addresses if address != own)
    _log.info(f"Worker {cluster.rank}, at {own}, is waiting for {others}")
    try:
        with interrupts.immediate():
            return tf.distribute.MultiWorkerMirroredStrategy()
    except RuntimeError as error:
        raise UserError(
            "TensorFlow can't join other workers once it has run anything. Call mcmemnet.train "
            "first, and pass a model of your own as a function that makes it."
        ) from error
    except tf.errors.OpError as error:
        raise UserError(
            f"Worker {cluster.rank} could not join the others at {own}. See that the port is "
            "free, that each has its own index and that none is left of an earlier job. "
            f"TensorFlow says: {error.message.splitlines()[0]}"
        ) from error
