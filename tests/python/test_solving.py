"""Runs, their results and their errors, beside those of the command."""

import json
import os
import pickle
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import selvedge as sv
from conftest import ROOT, command

WEIGHT = 0.2 * 0.25 * 9.81


def test_a_file_gives_the_commands_results_and_leaves_no_folder():
    scene = ROOT / "examples/hammock.toml"
    result = sv.run(scene, set={"cloth.fabric.density": "300 g/m2"})
    assert os.listdir() == []
    command("run", scene, "--out", "out", "--set", "cloth.fabric.density=300 g/m2")
    ours, theirs = (
        json.loads(text, object_hook=lambda table: table | {"wall_seconds": 0})
        for text in [json.dumps(result.summary), Path("out/summary.json").read_text()]
    )
    assert ours == theirs
    lines = [line.split() for line in Path("out/hammock.obj").read_text().splitlines()]
    assert np.array_equal(result.cloth("hammock").positions, np.array([w[1:] for w in lines if w[0] == "v"], float))
    table = np.genfromtxt("out/newton.csv", delimiter=",", names=True)
    assert all(np.array_equal(result.trace[name], table[name]) for name in table.dtype.names)
    result.write("again")
    assert Path("again/energy.csv").read_text() == Path("out/energy.csv").read_text()


def test_a_dict_with_arrays_and_the_builders_state_the_same_scene(hammock):
    first = sv.run(hammock, out="out")
    assert Path("out/report.html").exists()
    mesh = sv.Shape.cells((0.5, 0.5), (4, 4)).mesh()
    positions, triangles = np.array(mesh.positions), np.array(mesh.triangles, np.int32)
    hammock["cloth"][0]["mesh"] = {"positions": positions, "triangles": triangles}
    cloth = sv.Cloth("sheet", sv.Mesh(positions, triangles), sv.Fabric.woven(0.2, 3e-4, [2000] * 2, 100, [1e-4] * 2))
    scene = sv.Scene().cloth(cloth.pin(sv.Pin(sv.Selection.vertices([0, 4, 20, 24])).name("corners")))
    for other in (hammock, scene, pickle.loads(pickle.dumps(scene))):
        result = sv.run(other)
        assert np.array_equal(result.cloth().positions, first.cloth("sheet").positions)
        assert result.forces["corners"][-1] == pytest.approx([0, WEIGHT, 0], abs=1e-5)


def test_every_field_and_the_hessian_are_arrays(hammock):
    result = sv.run(hammock)
    cloth = result.cloth("sheet")
    assert cloth.triangles.shape == (32, 3) and cloth.stress.shape == (25, 3) and cloth.curvature.shape == (25,)
    assert cloth.reaction.sum(axis=0)[1] == pytest.approx(WEIGHT, rel=1e-5)
    assert "velocity" in cloth.fields and "wrinkling" not in cloth.fields
    assert result.ledger["gravity"][-1] < 0 and list(result.times) == [0, 1]
    hessian = result.hessian()
    shift = np.zeros(hessian.shape[0])
    shift[0:75:3] = 1
    assert abs(hessian - hessian.T).max() == 0 and abs(hessian @ shift).max() < 1e-9 * abs(hessian).max()


def test_a_result_pickles_without_its_files(hammock):
    Path("card.toml").write_text(str(sv.card(hammock["cloth"][0]["fabric"])))
    hammock["cloth"][0]["fabric"] = "card.toml"
    result = sv.run(hammock, set={"solve.shape_error": "5 mm"})
    data = pickle.dumps(result)
    slopes = result.sensitivities().of("sag_y")
    assert pickle.loads(data).sensitivities().of("sag_y") == pytest.approx(slopes, rel=1e-4, abs=1e-12)
    os.remove("card.toml")
    copy = pickle.loads(pickle.dumps(pickle.loads(data)))
    assert copy.summary == result.summary and np.array_equal(copy.cloth().fine.stress, result.cloth().fine.stress)
    assert copy._repr_html_().startswith("<iframe") and "This result" in copy.report().replace("this", "This")


def test_derivatives_follow_closed_forms(hammock):
    hammock["cloth"][0]["fabric"]["uncertainty"] = {"density": "5 %"}
    result = sv.run(hammock)
    found = result.sensitivities()
    assert found.of("reaction_y")["cloth.sheet.fabric.density"] == pytest.approx(WEIGHT / 0.2, rel=1e-5)
    assert found.summary["uncertainties"][1]["deviation"] == pytest.approx(0.05 * WEIGHT, rel=1e-5)
    # Weight and stiffness that grow together leave the shape as it is.
    terms = [found.values[key] * slope for key, slope in found.of("sag_y").items() if ".fabric." in key]
    assert abs(sum(terms)) < 1e-4 * max(terms)
    gradient = np.zeros((25, 3))
    gradient[12, 1] = 1
    assert result.shape_gradient("sheet", gradient) == pytest.approx(found.of("sag_y"))


def test_a_handle_is_dragged_between_steps(hammock):
    hammock["solve"] = {"mode": "dynamic", "dt": 0.01, "duration": 0.03}
    hammock["cloth"][0]["handle"] = [{"name": "hand", "vertices": [12]}]
    simulation = sv.Simulation(hammock)
    start = simulation.state
    simulation.move_handle("hand", np.array([0, 0.01, 0]))
    assert simulation.step() and simulation.state.cloth().positions[12, 1] == pytest.approx(0.01)
    assert start.cloth().positions[12, 1] == 0 and simulation.state.forces["hand"][1] > 0
    simulation.release_handle("hand")
    assert [simulation.step() for _ in range(3)] == [True, True, False] and not simulation.state.forces["hand"].any()
    with pytest.raises(sv.ModelError, match="no handle"):
        simulation.release_handle("foot")


def test_errors_are_typed_and_have_the_commands_words(hammock):
    Path("bad.toml").write_text("format = 1\n[[cloth]]\nfabrik = 1\n")
    with pytest.raises(sv.InputError) as raised:
        sv.run("bad.toml")
    assert (raised.value.file, raised.value.line) == ("bad.toml", 3)
    assert command("run", "bad.toml", "--out", "out", status=2).stderr == f"error: {raised.value}\n"
    with pytest.raises(sv.SolveError, match="ran out of iterations") as raised:
        sv.run(hammock, set={"solve.max_iterations": 1})
    assert raised.value.result.summary["status"] == "failed"
    assert pickle.loads(pickle.dumps(raised.value)).cause == "OutOfIterations"
    with pytest.raises(sv.OutputError, match="other files"):
        sv.run(hammock, out=".")
    for bad, words in [
        ({"gravity": [0, float("nan"), 0]}, "finite"),
        ({"gravity": {1, 2}}, "a set"),
        ({"up": 1}, "`up`"),
    ]:
        with pytest.raises(sv.InputError, match=words):
            sv.run(hammock | bad)
    with pytest.raises(sv.ModelError, match="bdf2"):
        sv.Settings.dynamic(0.1, 1).integrator("euler")
    with pytest.raises(sv.ModelError, match="sheet"):
        sv.run(hammock).cloth("shirt")


def test_another_thread_runs_during_a_solve_and_can_interrupt_it(hammock, capsys):
    hammock["solve"] = {"mode": "dynamic", "dt": 1e-3, "duration": 5000}

    def interrupt():
        while "step" not in capsys.readouterr().err:
            time.sleep(0.01)
        time.sleep(0.3)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        sv.run(hammock, out="out", progress=True)
    assert json.loads(Path("out/summary.json").read_text())["status"] == "stopped"


def test_labs_fits_and_studies_need_no_folder(hammock):
    fabric = sv.Fabric.woven(0.2, 3e-4, [2e4] * 2, 1e4, [1e-4] * 2)
    length = (5e-5 / (0.2 * 9.81)) ** (1 / 3)
    fitted = sv.fit(sv.Fit().vary("bending").bending_length(0, length), fabric)
    assert pickle.loads(pickle.dumps(fitted)).card.fabric.constants["bending"] == pytest.approx([5e-5] * 2, rel=0.06)
    assert "bending_length" in json.dumps(sv.lab("cantilever", fitted.card, angles=[0]).summary)
    assert "Cusick" in sv.lab(sv.Cusick().edge(0.03).specimens(1), "wool-plain").report()
    study = sv.study("mesh", hammock, levels=3)
    assert study.summary["quantities"][1]["values"] == pytest.approx([WEIGHT] * 3, rel=1e-5)
    assert os.listdir() == []


def test_a_cut_is_altered_and_a_run_starts_from_another():
    scene = ROOT / "examples/cantilever.toml"
    stiff = {"cloth.fabric.bending": 0.024525, "cloth.fabric.stretch": 2e5, "cloth.fabric.shear": 1e5}
    first = sv.run(scene, set=stiff, out="first")
    longer = {**stiff, "cloth.mesh.rectangle.0": 0.11, "probe.point.0": 0.11}
    for earlier in (first, "first"):
        summary = sv.run(scene, set=longer, start_from=earlier).summary
        assert summary["unknowns"] == first.summary["unknowns"]
        assert summary["probes"]["tip_y"] == pytest.approx(-0.001 * 1.1**4, rel=5e-3)
    wanted = {**stiff, "probe": [{"name": "sag", "center": "mass", "axes": "y"}], "alter.probes.sag_y": "-0.5 mm"}
    assert sv.alter(scene, "altered", set=wanted).summary["aims"][0]["reached"]
    assert sv.run("altered/altered.toml").summary["probes"]["sag_y"] == pytest.approx(-5e-4, rel=0.01)
    with pytest.raises(sv.ModelError, match="several sizes"):
        sv.study("sizes", scene)
