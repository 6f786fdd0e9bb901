"""Sweeps and ensembles, on threads, processes and a cluster."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import selvedge as sv
from conftest import command
from distributed import Client, LocalCluster

DENSITIES = [0.1, 0.2, -1, 0.3, 0.4, 0.5]


@pytest.fixture
def scene():
    """Its files are named from a folder that no worker starts in."""
    Path("square.obj").write_text("v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nf 1 2 3 4\n")
    Path("card.toml").write_text(str(sv.card("sailcloth")))
    cloth = 'mesh = "square.obj"\nrefine = 3\nfabric = "card.toml"\npin = [{ vertices = [0] }, { vertices = [1] }, { vertices = [3] }]'
    Path("scene.toml").write_text(f"[[cloth]]\n{cloth}\n")
    vary = "cloth.fabric.density=" + ",".join(map(str, DENSITIES))
    command("study", "sweep", "scene.toml", "--vary", vary, "--out", "own", status=3)
    return "scene.toml"


def die_once(mark, solve, case):
    """The first worker to get here is killed with its case in hand."""
    try:
        os.mkdir(mark)
    except FileExistsError:
        return solve(case)
    time.sleep(0.1)
    os.kill(os.getpid(), signal.SIGKILL)


class Deadly:
    def __init__(self, executor):
        self.executor, self.mark = executor, os.path.abspath("killed")

    def submit(self, solve, case):
        return self.executor.submit(die_once, self.mark, solve, case)


def check_sweep(scene, executor):
    found = sv.sweep(scene, {"cloth.fabric.density": DENSITIES}, executor=executor)
    assert found.files["sweep.csv"] == Path("own/sweep.csv").read_text()
    assert list(found.table("sweep.csv")["status"] == "failed") == [density < 0 for density in DENSITIES]


def test_a_sweep_here_or_on_threads_is_the_commands(scene):
    check_sweep(scene, None)
    with ThreadPoolExecutor(2) as executor:
        check_sweep(scene, executor)


def test_a_dask_cluster_that_loses_a_worker_gives_the_commands_sweep(scene, tmp_path_factory):
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        client.run(os.chdir, tmp_path_factory.mktemp("elsewhere"))
        check_sweep(scene, Deadly(client.get_executor()))
    assert os.path.exists("killed")


def test_a_process_pool_that_loses_a_worker_loses_no_other_case(scene):
    with ProcessPoolExecutor(2) as executor:
        check_sweep(scene, Deadly(executor))
    assert os.path.exists("killed")


SCRIPT = """
import multiprocessing, subprocess, sys
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
import selvedge

print("started", flush=True)
running, most = [], 0

class Counted(subprocess.Popen):
    def __init__(self, *arguments, **options):
        global most
        super().__init__(*arguments, **options)
        running.append(self)
        most = max(most, sum(process.poll() is None for process in running))

class Broken(ProcessPoolExecutor):
    def submit(self, *arguments):
        raise BrokenProcessPool

subprocess.Popen = Counted
multiprocessing.set_start_method("spawn")
with Broken(1) as executor:
    results = selvedge.ensemble(["scene.toml"] * 3, executor)
print([result.summary["status"] for result in results], len(running), most)
"""


def test_a_broken_pools_cases_neither_run_the_script_again_nor_outnumber_it(scene):
    Path("script.py").write_text(SCRIPT)
    printed = subprocess.run([sys.executable, "script.py"], check=True, capture_output=True, text=True).stdout
    assert printed.splitlines() == ["started", f"{['converged'] * 3} 3 1"]


def test_ctrl_c_stops_the_cases_on_threads(hammock):
    endless = hammock | {"solve": {"dt": 1e-3, "duration": 1e3}}
    futures = []

    class Watched(ThreadPoolExecutor):
        def submit(self, *arguments):
            futures.append(super().submit(*arguments))
            return futures[-1]

    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with Watched(2) as executor, pytest.raises(KeyboardInterrupt):
        sv.ensemble([endless] * 2, executor)
    assert [type(future.exception()) for future in futures] == [KeyboardInterrupt] * 2


def test_an_ensemble_gives_each_case_its_result_or_its_error(hammock):
    here = sv.run(hammock)
    with ProcessPoolExecutor(2) as executor:
        good, bad, failed = sv.ensemble([hammock, "missing.toml", hammock | {"solve": {"max_iterations": 1}}], executor)
    assert np.array_equal(good.cloth().positions, here.cloth().positions)
    assert isinstance(bad, sv.InputError) and isinstance(failed, sv.SolveError)
