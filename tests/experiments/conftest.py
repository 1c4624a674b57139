import distributed
import pytest


@pytest.fixture
def dask_cluster():
    """One worker, in a process of its own, that listens on loopback only."""
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        yield cluster
