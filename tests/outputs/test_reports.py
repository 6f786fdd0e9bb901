"""Opens each kind of report in headless browsers, and works its controls."""

import pytest
from conftest import COMMANDS


@pytest.fixture
def open_report(browser, folders):
    page, faults = browser.new_page(offline=True), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.endswith("/report.html") or faults.append(request.url))

    def open_kind(kind):
        page.goto((folders[kind] / "report.html").as_uri())
        return page

    yield open_kind
    page.close()
    assert faults == []


def picture(page):
    drawn = "() => new Promise(done => requestAnimationFrame(() => done(document.querySelector('canvas').toDataURL())))"
    return page.evaluate(drawn)


@pytest.mark.parametrize("kind", COMMANDS)
def test_a_report_opens_with_its_answer(open_report, kind):
    page = open_report(kind)
    assert "result" in page.inner_text("#verdict")
    assert page.locator("td").count() > 0 and page.locator("figure svg").count() > 0
    assert page.locator("b").count() == 0


def test_every_control_changes_the_view(open_report):
    page = open_report("run")
    assert "<b>=1+1_x" in page.inner_text("table")
    seen = [picture(page)]

    def changes():
        seen.append(picture(page))
        return seen[-1] not in seen[:-1]

    box = page.locator("canvas")
    box.drag_to(box, source_position={"x": 200, "y": 200}, target_position={"x": 260, "y": 230})
    assert changes()
    page.mouse.wheel(0, -100)
    page.wait_for_timeout(200)
    assert changes()
    page.click("#reset")
    assert picture(page) == seen[0]
    for control in ("#wireframe", "#obstacles", "#pins"):
        page.click(control)
        assert changes()
    for index, unit in enumerate(["%", "degrees", "N/m", "1/m", "Pa"]):
        page.select_option("#field", str(index))
        assert changes() and page.inner_text("#ticks").endswith(f"{unit} or more")
    scale = page.inner_text("#ticks")
    page.locator("#shot").fill("2")
    assert page.inner_text("#ticks") == scale
    assert changes() and page.inner_text("#label") == "t = 0.04 s"
    page.click("#play")
    page.locator("#label", has_text="t = 0.08 s").wait_for()


def test_a_run_opens_with_its_probes_and_its_controls(open_report):
    page = open_report("run")
    page.set_viewport_size({"width": 1366, "height": 657})
    assert page.inner_text(".highlights li").startswith("<b>=1+1_x")
    assert page.locator(".hint", has_text="orbit").bounding_box()["y"] < 640


@pytest.mark.parametrize("kind", COMMANDS)
def test_tables_fit_on_paper(open_report, kind, browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("only Chromium can be told to lay a page out for print")
    page = open_report(kind)
    page.emulate_media(media="print")
    # A4 within its margins.
    page.set_viewport_size({"width": 673, "height": 1000})
    assert max(table.bounding_box()["width"] for table in page.locator("table").all()) <= 673
