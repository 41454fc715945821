import time

import pytest
from building import command, contents, projects
from distributed import LocalCluster

import prufer
from prufer.corpus import cluster as module


def local(workers, **options):
    options |= {"threads_per_worker": 1, "dashboard_address": None, "protocol": "tcp://"}
    return LocalCluster(host="127.0.0.1", n_workers=workers, **options)


def test_a_cluster_gives_the_same_rows_as_the_pool():
    source = projects(padding=200_000)
    assert command(source, "-o", "pool").exit_code == 0
    with local(2) as cluster:
        result = command(source, "-o", "cluster", "--scheduler", cluster.scheduler_address)
        assert result.exit_code == 0 and cluster.scheduler.n_tasks >= 4
    assert contents("cluster") == contents("pool")


def test_a_cluster_without_workers_is_reported(monkeypatch, caplog):
    monkeypatch.setattr(module, "PATIENCE", 1.0)
    with local(0) as cluster:
        result = command(projects(1), "-o", "out", "--scheduler", cluster.scheduler_address)
    assert result.exit_code == 1 and "has no workers" in result.stderr
    assert "waiting up to" in caplog.text


@pytest.mark.parametrize(
    ("lost", "message"), [("workers", "no workers"), ("scheduler", "was lost")]
)
def test_what_is_lost_during_a_build_is_reported(monkeypatch, lost, message):
    monkeypatch.setattr(module, "PATIENCE", 1.0)
    with (
        local(1, processes=False) as cluster,
        module.Cluster(cluster.scheduler_address) as executor,
    ):
        futures = [executor.submit(time.sleep, 0.2) for _ in range(20)]
        cluster.scale(0) if lost == "workers" else cluster.close()
        with pytest.raises(prufer.PruferError, match=message):
            [future.result(timeout=20) for future in futures]
        with pytest.raises(prufer.PruferError, match=message):
            executor.submit(time.sleep, 0).result(timeout=20)
