"""Reads the exports back with independent readers."""

import csv
import struct
from xml.etree import ElementTree

import meshio
import numpy as np
import pytest
import scipy.io
import trimesh
from PIL import Image

NAME = "<b>=1+1"


@pytest.fixture
def out(folders):
    return folders["run"]


def vertices(path):
    """In centimetres, as the input is."""
    return np.array([line.split()[1:] for line in path.read_text().splitlines() if line.startswith("v ")], float)


def test_the_vtu_series_has_each_frame_and_the_fields_of_the_table(out):
    frames = list(ElementTree.parse(out / f"{NAME}.pvd").iter("DataSet"))
    assert [float(frame.get("timestep")) for frame in frames] == pytest.approx(np.arange(6) * 0.04)
    for frame in frames:
        path = out / frame.get("file")
        grid = meshio.read(path)
        np.testing.assert_allclose(100 * grid.points, vertices(path.with_suffix(".obj")), atol=1e-12)
    table = np.genfromtxt(out / f"{NAME}_vertices.csv", delimiter=",", names=True)
    assert grid.cells_dict["triangle"].shape == (32, 3)
    np.testing.assert_array_equal(grid.point_data["n12"], table["n12"])
    np.testing.assert_array_equal(grid.point_data["velocity"][:, 1], table["velocity_y"])
    assert grid.point_data["contact_pressure"].max() > 0


def test_obj_frames_keep_the_uvs(out):
    first, last = (trimesh.load(out / f"frames/{NAME}_0000{frame}.obj", process=False) for frame in (0, 5))
    np.testing.assert_allclose(last.visual.uv, first.vertices[:, [0, 2]] * [0.05, 0.025], atol=1e-9)


def test_the_point_cache_has_the_frames(out):
    data = (out / f"{NAME}.pc2").read_bytes()
    assert struct.unpack("<12siiffi", data[:32]) == (b"POINTCACHE2\0", 1, 25, 0.0, 1.0, 6)
    for frame, points in enumerate(np.frombuffer(data[32:], "<f4").reshape(6, 25, 3)):
        np.testing.assert_allclose(points, vertices(out / f"frames/{NAME}_0000{frame}.obj"), atol=1e-5)


def test_the_gltf_has_the_cloth_and_the_obstacle(out):
    scene = trimesh.load(out / "scene.glb", process=False)
    np.testing.assert_allclose(100 * scene.geometry[NAME].vertices, vertices(out / f"{NAME}.obj"), atol=1e-5)
    assert scene.geometry["ball"].volume == pytest.approx(4 / 3 * np.pi * 0.03**3, rel=0.02)


def test_the_hessian_does_not_resist_a_translation(out):
    hessian = scipy.io.mmread(out / "hessian.mtx").tocsr()
    translation = np.zeros(hessian.shape[0])
    translation[1 : 3 * 25 : 3] = 1
    assert abs(hessian @ translation).max() < 1e-12 * abs(hessian).max()
    assert hessian[0, 0] > 0


def test_the_preview_shows_the_cloth(out):
    pixels = np.asarray(Image.open(out / "preview.png"), int)
    assert 0.05 < (pixels[..., 2] > pixels[..., 0] + 30).mean() < 0.7


def test_figures_are_xml_and_no_cell_is_a_formula(folders):
    for folder in folders.values():
        for figure in folder.glob("*.svg"):
            assert not any(element.tag.endswith("}b") for element in ElementTree.parse(figure).iter())
        for table in folder.glob("*.csv"):
            assert not any(cell.startswith(("=", "@", "+")) for row in csv.reader(table.open()) for cell in row)
