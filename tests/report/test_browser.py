"""The report in a real Chromium."""

import pytest
from playwright.sync_api import expect

from litkg import api
from litkg.settings import Settings
from tests.report.reported import HOSTILE_KEYWORD, HOSTILE_TITLE, ReportedLibrary


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return ReportedLibrary(Settings(home=tmp_path_factory.mktemp("report") / "home"))


@pytest.fixture(scope="module")
def pages(library):
    paths = {language: library.folder / f"{language}.html" for language in ("en", "zh")}
    for language, path in paths.items():
        api.report(out=path, language=language, settings=library.settings)
    return {language: path.as_uri() for language, path in paths.items()}


@pytest.fixture
def page(browser, pages):
    """A tab that fails the test if it logs an error or asks for anything but the report."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(120_000)
    tab, trouble = context.new_page(), []
    context.on("request", lambda request: request.url in pages.values() or trouble.append(request.url))
    tab.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    tab.on("pageerror", trouble.append)
    yield tab
    context.close()
    assert trouble == []


def keywords(page):
    return page.locator("#rows .keyword").all_text_contents()


def test_search_and_pages(page, pages, library):
    page.goto(pages["en"])
    expect(page.locator("#range")).to_have_text("1–15 of 17")
    expect(page.locator("#rows .title").first).to_have_text(HOSTILE_TITLE)
    assert keywords(page)[:3] == [HOSTILE_KEYWORD, HOSTILE_KEYWORD, "name 2"]
    assert page.evaluate("[window.hacked, document.querySelectorAll('main img, #rows b, #rows a').length]") == [None, 0]
    page.click("#next")
    assert keywords(page) == ["word 3", "word 2"]

    page.fill("#search", "ＷＩＮＤ grid")
    assert keywords(page) == ["grid"]
    expect(page.locator("#rows .own")).to_have_text("forecasting; wind power")
    page.fill("#search", library.ids["Wind"][4:9])
    assert keywords(page) == []
    page.fill("#search", '"name 1"')
    assert keywords(page) == ["name 1"] and page.locator("#rows tbody button").count() == 0


def test_charts_sorting_and_the_map_in_chinese(page, pages):
    page.goto(pages["zh"])
    expect(page.locator("h1")).to_have_text("litkg 知识图谱补全报告")
    expect(page.locator(".js-plotly-plot")).to_have_count(6)
    page.click("[data-sort=probability]")
    assert keywords(page)[:2] == ["word 2", "word 3"]
    page.click("[data-sort=keyword]")
    names = [name for name in keywords(page) if name[0] in "gnt"]
    assert names == sorted(names)
    page.select_option("#filter", "new")
    expect(page.locator("#range")).to_have_text("第 1–15 条，共 16 条")

    labels = page.locator("#chart-map .textpoint").all_text_contents()
    assert {"示例大学", "grid", HOSTILE_KEYWORD[:25] + "…"} <= set(labels)
    assert page.locator("#chart-map a").count() == 0
    point = page.locator("#chart-map .point").nth(labels.index("grid"))
    point.scroll_into_view_if_needed()
    point.hover(force=True)
    page.wait_for_selector("#chart-map .hovertext")
    assert page.evaluate("document.getElementById('chart-map').data[1].x.length") == 3  # one link, lit up
    point.click(force=True)
    expect(page.locator("#search")).to_have_value('"grid"')
