"""Works the live page in headless Chromium, as a person would."""

import contextlib
import http.client
import json
import os
import signal
import subprocess

import pytest
import tomllib

SELVEDGE = os.environ["SELVEDGE"]
# A sheet hangs from its top edge. With so much drag it does not swing.
SHEET = """
title = "A <b>sheet</b>"
solve = { mode = "dynamic", dt = "20 ms", duration = "0.1 s" }
[[cloth]]
mesh = { rectangle = [1, 1], cells = [6, 6], axes = [[1, 0, 0], [0, -1, 0]] }
fabric = { density = 0.5, thickness = "1 mm", stretch = 200, shear = 50, bending = 1e-4, limit = 1.3 }
drag = { rate = 10 }
self_contact = false
pin = [{ line = [[0, 0, 0], [1, 0, 0]] }]
"""
BALL = """
cloth = [{ mesh = { rectangle = [0.1, 0.1], origin = [-0.05, 0.031, -0.05] }, fabric = "sailcloth" }]
obstacle = [{ sphere = { center = [0, 0, 0], radius = 0.03 }, friction = 1 }]
"""


class Live:
    def __init__(self, process, page, folder):
        self.process, self.page, self.folder = process, page, folder
        self.address = process.stdout.readline().strip()
        self.port = int(self.address.split("/")[2].split(":")[1])
        self.token = "/" + self.address.split("/")[3]
        page.goto(self.address)
        self.wait(0.1)

    def time(self):
        return float(self.page.locator("#label", has_text="t =").inner_text().split()[2])

    def wait(self, seconds):
        """In simulated time."""
        later = f"parseFloat(document.getElementById('label').textContent.slice(4)) >= {self.time() + seconds}"
        self.page.wait_for_function(f"() => {later}")

    def save(self):
        with self.page.expect_download() as download:
            self.page.locator("#save").dispatch_event("click")
        download.value.save_as(self.folder / "saved.toml")
        return tomllib.loads((self.folder / "saved.toml").read_text())

    def places(self, axis):
        return [place[axis] for place in self.save()["cloth"][0]["start"]]

    def run_saved(self):
        self.save()
        command = [SELVEDGE, "run", "saved.toml", "--out", "out", "--set", "solve.duration=0.1"]
        subprocess.run(command, cwd=self.folder, check=True)
        return json.loads((self.folder / "out/summary.json").read_text())

    def point(self, right, down):
        """From the middle of the view, in shares of its height."""
        box = self.page.locator("#view").bounding_box()
        return box["x"] + box["width"] / 2 + right * box["height"], box["y"] + (0.5 + down) * box["height"]

    def pull(self, start, end):
        self.page.mouse.move(*self.point(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.point(*end), steps=10)

    def status(self, path, method="GET", token=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        headers = {"content-type": "application/json", **headers}
        path = (self.token if token is None else token) + path
        connection.request(method, path, '"reset"' if method == "POST" else None, headers)
        with contextlib.closing(connection):
            return connection.getresponse().status


@pytest.fixture
def play(browser, tmp_path):
    page, faults, processes = browser.new_page(viewport={"width": 1300, "height": 950}), [], []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
    (tmp_path / "sheet.toml").write_text(SHEET)

    def start(*arguments):
        command = [SELVEDGE, "play", *arguments]
        processes.append(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True))
        return Live(processes[-1], page, tmp_path)

    yield start
    page.close()
    for process in processes:
        process.send_signal(signal.SIGINT)
    assert [process.wait(20) for process in processes] == [0] * len(processes)
    assert faults == []


def test_a_drag_moves_the_cloth_and_a_double_click_pins_it(play):
    live = play("sheet.toml")
    assert live.page.inner_text("#title") == "A <b>sheet</b>"
    assert max(map(abs, live.places(2))) < 0.01
    live.pull((0.1, 0.15), (0.35, 0.15))
    live.wait(1)
    assert max(map(abs, live.places(2))) > 0.1
    live.page.mouse.up()
    live.wait(3)
    assert max(map(abs, live.places(2))) < 0.05
    live.page.mouse.dblclick(*live.point(0, 0.1))
    live.wait(0.2)
    assert len(live.save()["cloth"][0]["pin"]) == 2


def test_a_pull_past_the_limit_is_held_there(play):
    live = play("sheet.toml")
    live.pull((0, 0), (0.75, 0.48))
    live.wait(2)
    assert live.page.locator("#error").is_hidden()
    assert 0.6 < live.run_saved()["health"]["limit_used"] < 1


def test_the_sag_follows_the_sliders(play):
    """A sheet that hangs from one edge stretches by m g L^2 / (2 K), if that is small."""
    live = play("sheet.toml")
    for slider, value, factor in [
        ("gravity", 9.81, 1),
        ("gravity", 4.905, 0.5),
        ("mass", -1, 0.05),
        ("stiffness", -1, 0.5),
    ]:
        live.page.locator(f"#{slider}").fill(str(value))
        live.wait(1.5)
        assert -min(live.places(1)) - 1 == pytest.approx(factor * 0.5 * 9.81 / 400, rel=0.05)
    assert live.run_saved()["reaction"][1] == pytest.approx(0.05 * 4.905, rel=0.01)


def test_a_pull_tears_and_the_saved_scene_runs(play):
    live = play("sheet.toml", "--set", "cloth.tear=10%")
    assert live.page.inner_text("#tears") == ""
    live.pull((0, 0), (0, 0.45))
    live.page.locator("#tears", has_text="torn").wait_for()
    live.page.mouse.up()
    summary = live.run_saved()
    assert summary["status"] == "converged" and summary["cloths"][0]["vertices"] > 49
    assert summary["cloths"][0]["mass"] == pytest.approx(0.5)


def test_pause_step_and_reset(play):
    live = play("sheet.toml")
    live.page.click("#pause")
    live.page.locator("#pace", has_text="paused").wait_for()
    time = live.time()
    live.page.click("#step")
    live.page.locator("#label", has_text=f"t = {time + 0.02:.2f} s").wait_for()
    live.page.click("#restart")
    live.page.locator("#label", has_text="t = 0.00 s").wait_for()


def test_a_step_that_fails_pauses_with_its_cause(play):
    live = play(
        "sheet.toml", "--set", "cloth.handle=[{ vertices = [45], keyframes = [{ time = 4, move = [0, -1, 0] }] }]"
    )
    live.page.locator("#error", has_text="limit").wait_for()
    assert live.page.inner_text("#pace") == "paused"


@pytest.mark.parametrize("preset", ["moon-flag", "rubber-sheet", "spring-cloth", "torn-flag"])
def test_a_preset_plays_and_is_saved(play, preset):
    live = play("sheet.toml")
    live.page.select_option("#scene", preset)
    live.page.locator("#title", has_not_text="<b>").wait_for()
    live.page.select_option("#field", "0")
    if live.page.locator("#shear").is_visible():
        live.page.click("#shear")
        live.page.click("#springs")
    live.wait(1)
    assert live.run_saved()["status"] == "converged"


def test_other_names_origins_tokens_and_files_are_refused(play):
    live = play("sheet.toml")
    own = f"http://127.0.0.1:{live.port}"
    assert live.status("/command", "POST", Origin=own) == 204
    assert live.status("/", Host=f"localhost:{live.port}") == 200
    for path, method in [("/", "GET"), ("/frame", "GET"), ("/scene", "GET"), ("/command", "POST")]:
        for origin in ["http://example.org", "null", f"http://127.0.0.1:{live.port + 1}"]:
            assert live.status(path, method, Origin=origin) == 403
        for token in ["", "/" + "0" * 32, live.token[:-1]]:
            assert live.status(path, method, token) == 403
        assert live.status(path, method, Host=f"example.org:{live.port}") == 403
        assert live.status(path, method, **{"Sec-Fetch-Site": "cross-site"}) == 403
    assert [live.status(path) for path in ["/sheet.toml", "/../sheet.toml"]] == [404, 404]


def test_cubic_triangles_on_a_ball_are_saved_as_they_lie(play, tmp_path):
    (tmp_path / "ball.toml").write_text(BALL)
    live = play("ball.toml")
    live.wait(0.3)
    summary = live.run_saved()
    assert summary["cloths"][0]["mass"] == pytest.approx(0.22 * 0.01) and summary["contacts"] > 0


def test_a_saved_scene_keeps_its_names_its_settings_and_a_pin_on_a_refined_mesh(play):
    handle = "cloth.handle=[{ name = 'peg', vertices = [42] }, { name = 'later', vertices = [48], grab = 900 }]"
    probes = "probe=[{ reaction = 'peg', name = 'peg' }, { reaction = 'later', name = 'later' }]"
    sets = ["cloth.refine=1", "cloth.pin.clamp=true", "solve.tolerance=1e-5", handle, probes]
    live = play("sheet.toml", *(word for own in sets for word in ("--set", own)))
    live.page.mouse.dblclick(*live.point(0, 0.03))
    live.wait(0.2)
    rail, peg, new = live.save()["cloth"][0]["pin"]
    assert rail["clamp"] and [len(pin["vertices"]) for pin in (rail, peg, new)] == [13, 1, 1]
    summary = live.run_saved()
    assert summary["tolerance"] == 1e-5 and list(summary["probes"]) == ["peg_x", "peg_y", "peg_z"]
