"""Works the live page in headless browsers, as a person would."""

import contextlib
import http.client
import json
import math
import os
import signal
import subprocess
import time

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
    def __init__(self, process, page, folder, delay):
        self.process, self.page, self.folder = process, page, folder
        self.address = process.stdout.readline().strip()
        self.port = int(self.address.split("/")[2].split(":")[1])
        self.token = "/" + self.address.split("/")[3]
        self.in_chromium = page.context.browser.browser_type.name == "chromium"
        time.sleep(delay)
        page.goto(self.address)
        self.wait(0.1)

    def time(self):
        return float(self.page.locator("#label", has_text="t =").inner_text().split()[2])

    def wait(self, seconds):
        """In simulated time."""
        later = f"parseFloat(document.getElementById('label').textContent.slice(4)) >= {self.time() + seconds}"
        self.page.wait_for_function(f"() => {later}")

    def save(self):
        if self.in_chromium:
            with self.page.expect_download() as download:
                self.page.locator("#save").dispatch_event("click")
            download.value.save_as(self.folder / "saved.toml")
        else:
            # Playwright is not told of Firefox's downloads.
            text = self.page.evaluate("async () => (await (await fetch('scene')).json()).text")
            (self.folder / "saved.toml").write_text(text)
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

    def double_click(self, right, down):
        x, y = self.point(right, down)
        self.page.mouse.dblclick(x, y)
        if not self.in_chromium:
            # Firefox is sent the two clicks apart, and does not join them.
            event = "(view, [clientX, clientY]) => view.dispatchEvent(new MouseEvent('dblclick', { clientX, clientY }))"
            self.page.locator("#view").evaluate(event, [x, y])

    def moment(self):
        return self.page.evaluate("async () => (await (await fetch('frame')).json()).moment")

    def status(self, path, method="GET", token=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        headers = {"content-type": "application/json", **headers}
        path = (self.token if token is None else token) + path
        connection.request(method, path, '"reset"' if method == "POST" else None, headers)
        with contextlib.closing(connection):
            return connection.getresponse().status


@pytest.fixture
def play(browser, tmp_path):
    page, faults, processes = browser.new_page(viewport={"width": 1366, "height": 657}), [], []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
    (tmp_path / "sheet.toml").write_text(SHEET)

    def start(*arguments, delay=0):
        command = [SELVEDGE, "play", *arguments]
        processes.append(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True))
        return Live(processes[-1], page, tmp_path, delay)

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
    live.double_click(0, 0.1)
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
    paused_at = live.time()
    live.page.click("#step")
    live.page.locator("#label", has_text=f"t = {paused_at + 0.02:.2f} s").wait_for()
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
        assert live.page.is_enabled("#bending") == live.page.is_checked("#bending") == (preset == "spring-cloth")
        live.page.click("#shear")
        live.page.click("#springs")
    live.wait(1)
    for part in ("#view", "#pull", "#newton", "#reset"):
        box = live.page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= 657, part
    assert live.page.inner_text("#lesson")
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
    live.double_click(0, 0.03)
    live.wait(0.2)
    rail, peg, new = live.save()["cloth"][0]["pin"]
    assert rail["clamp"] and [len(pin["vertices"]) for pin in (rail, peg, new)] == [13, 1, 1]
    summary = live.run_saved()
    assert summary["tolerance"] == 1e-5 and list(summary["probes"]) == ["peg_x", "peg_y", "peg_z"]


def test_the_clock_waits_for_the_page(play):
    live = play("sheet.toml", delay=3)
    assert live.time() < 2.5


def test_a_piece_of_spring_cloth_comes_off_in_the_hand(play):
    live = play("spring-cloth")
    live.wait(2)
    live.pull((0, -0.1), (-0.7, -0.4))
    live.page.locator("#tears", has_text="torn").wait_for()
    live.wait(2)
    held, mouse = live.moment()["hand"]
    assert math.dist(held, mouse) < 0.02
    places = live.save()["cloth"][0]["start"]
    assert 9 <= sum(math.dist(place, held) < 0.3 for place in places) < len(places) / 4


@pytest.mark.parametrize("sliders", [{"stiffening": 50}, {"stiffening": 100, "stiffness": 1, "mass": -1}])
def test_the_rubber_sheet_does_not_explode(play, sliders):
    live = play("rubber-sheet")
    for slider, value in sliders.items():
        live.page.locator(f"#{slider}").fill(str(value))
    for _ in range(4):
        live.wait(1)
        assert max(math.hypot(*place) for place in live.save()["cloth"][0]["start"]) < 2.5


def test_the_last_pull_stays_whole(play):
    live = play("sheet.toml", "--set", "solve.dt=4ms")
    live.pull((0, 0), (0.3, 0))
    live.wait(0.3)
    live.page.mouse.up()
    live.wait(0.3)
    pull = live.moment()["pull"]
    live.wait(2.6)
    assert pull[1][1] > 0 and live.moment()["pull"] == pull


def test_a_double_click_on_a_pins_dot_takes_it_off(play):
    live = play("sheet.toml", "--set", "cloth.mesh.cells=[30,30]", "--set", "cloth.fabric.stretch=1e4")
    for count in (2, 1):
        # The second click is two pixels off, and may be nearer to another vertex.
        live.double_click(0.004 * count, 0.1)
        live.wait(0.1)
        assert len(live.save()["cloth"][0]["pin"]) == count


def test_two_pages_share_the_sliders_and_a_reload_lets_go(play, browser):
    live, other = play("sheet.toml"), browser.new_page()
    other.goto(live.address)
    other.locator("#label", has_text="t =").wait_for()
    live.page.locator("#gravity").fill("2")
    other.locator("#damping").fill("5")
    for page in (live.page, other):
        page.locator("#gravity-value", has_text="2 m/s").wait_for()
        page.locator("#damping-value", has_text="5 /s").wait_for()
    other.close()
    live.pull((0, 0), (0.3, 0))
    live.wait(0.2)
    assert live.moment()["hand"]
    live.page.reload()
    live.wait(0.2)
    assert live.moment()["hand"] is None


def test_a_save_keeps_which_way_is_up_and_the_attached_masses(play):
    live = play("sheet.toml", "--set", "up=z", "--set", "cloth.mass=[{ vertices = [48], mass = 0.01 }]")
    live.page.locator("#gravity").fill("0")
    live.page.locator("#mass").fill("1")
    live.wait(0.5)
    saved = live.save()
    assert saved["gravity"][:2] == [0, 0] and -1e-6 < saved["gravity"][2] < 0
    assert saved["cloth"][0]["mass"][0]["mass"] == pytest.approx(0.1)
    assert live.run_saved()["status"] == "converged"
