"""The package on a cluster of this machine: a head that runs nothing, and two workers."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import CELLAR, cellar, findings, wait_for

# Ray reads these as it is imported. The second keeps it to loopback.
os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}

import ray
from ray.cluster_utils import Cluster

from afteraction_ray import Game, GameError, run_cases, triage

NODE = {"node_ip_address": "127.0.0.1", "object_store_memory": 100 << 20, "num_gpus": 0}


@pytest.fixture(scope="module")
def cluster():
    cluster = Cluster(initialize_head=True, head_node_args=NODE | {"num_cpus": 0, "include_dashboard": False})
    try:
        cluster.add_node(num_cpus=1, **NODE)
        ray.init(address=cluster.address)
        yield cluster
    finally:
        ray.shutdown()
        cluster.shutdown()


def stalling_once(folder, raylet):
    """A game whose first shard on that node never ends, and leaves the file `stalled`."""
    script = folder / "game"
    script.write_text(
        f"""#!/bin/sh
if [ $(ps -o ppid= -p $PPID) = {raylet} ]; then
    touch {shlex.quote(str(folder / "stalled"))}
    while kill -0 $PPID; do sleep 0.1; done
    exit 137
fi
exec {shlex.quote(str(CELLAR))} "$@"
"""
    )
    script.chmod(0o755)
    return script


def test_triage_equals_that_of_one_machine_although_a_worker_dies(
    cluster, sessions, on_one_machine, tmp_path
):
    doomed = cluster.add_node(num_cpus=1, **NODE)
    cluster.wait_for_nodes()
    game = Game(stalling_once(tmp_path, doomed.all_processes["raylet"][0].process.pid))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(triage, game, sessions, tmp_path / "report", shards=6)
        try:
            wait_for((tmp_path / "stalled").exists, "a shard on the second worker")
        finally:
            cluster.remove_node(doomed, allow_graceful=False)
        result = running.result(timeout=300)
    assert findings(result.report) == on_one_machine
    assert result.outcome == "different"
    assert result.report["replayed"] == result.report["recordings"] - result.report["healthy"]

    mended = triage(Game(CELLAR, ["--set", "mend_well=true"]), sessions, tmp_path / "report", shards=6)
    assert [group["status"] for group in mended.report["groups"]] == ["recurs", "recurs", "fixed"]
    assert all(group["example"]["minimized"] for group in mended.report["groups"])


def test_the_suite_equals_that_of_one_machine(cluster, sessions, tmp_path):
    for group in cellar("triage", sessions, "--only", "channel=beta", cwd=tmp_path)["groups"]:
        cellar(*shlex.split(group["case_command"])[1:], cwd=tmp_path)
    flags = ["--set", "mend_bag=true"]
    result = run_cases(Game(CELLAR, flags, tmp_path), "cases", "results", shards=4)
    subprocess.run([CELLAR, "test", *flags, "--out", "alone"], cwd=tmp_path, check=False, timeout=300)
    alone = json.loads((tmp_path / "alone" / "results.json").read_bytes())

    def verdicts(report):
        return sorted((case["name"], case["passed"], case["failures"]) for case in report["cases"])

    assert verdicts(result.report) == verdicts(alone)
    assert (result.exit_code, sorted(case["passed"] for case in alone["cases"])) == (1, [False, False, True])


def test_a_refusal_on_a_worker_comes_home_in_the_games_words(cluster, sessions, tmp_path):
    with pytest.raises(GameError, match="every node needs the program"):
        triage(Game(tmp_path / "missing"), sessions, tmp_path / "report", shards=2)
    command = [sys.executable, "-m", "afteraction_ray", "triage", CELLAR, sessions, "--shards", "2"]
    environment = os.environ | {"RAY_ADDRESS": cluster.address}
    ended = subprocess.run(
        [*command, "--only", "channel=none"],
        cwd=tmp_path,
        env=environment,
        check=False,
        capture_output=True,
        text=True,
    )
    assert ended.returncode == 2
    assert "error: the filter leaves none" in ended.stderr
