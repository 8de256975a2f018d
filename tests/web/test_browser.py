"""The pages in a real Chromium."""

import re

import pytest
import rispy
from playwright.sync_api import expect

from litkg import api
from tests.report.reported import HOSTILE_TITLE
from tests.web.serving import eventually

PHONE = {"width": 375, "height": 667}
expect.set_options(timeout=60_000)


@pytest.fixture
def visit(browser, site):
    """Opens a tab in a browser of its own. The test fails if one logs an error or asks another site for anything."""
    contexts, trouble = [], []

    def opened(path="/", name=None, **options):
        contexts.append(context := browser.new_context(base_url=site.url, **options))
        context.set_default_timeout(120_000)
        context.on("request", lambda request: request.url.startswith(site.url) or trouble.append(request.url))
        tab = context.new_page()
        tab.on("console", lambda m: m.type == "error" and "409" not in m.text and trouble.append(m.text))
        tab.on("pageerror", trouble.append)
        tab.on("dialog", lambda dialog: dialog.accept())
        tab.goto(f"/?token={site.token}")
        assert tab.url == f"{site.url}/"
        tab.goto(path)
        if name:
            tab.fill("#reviewer", name)
            tab.keyboard.press("Enter")
        return tab

    yield opened
    for context in contexts:
        context.close()
    assert trouble == []


def titles(tab):
    return tab.locator(".paper h3").all_text_contents()


def links(tab):
    return tab.locator(".card").evaluate_all("cards => cards.map(card => [card.dataset.start, card.dataset.end])")


def stored(site):
    return {(e["start"], e["end"]): (e["decision"], e["reviewer"]) for e in site.get("/api/decisions?limit=999").json()}


def rows(site, name, **params):
    return api.query(name, params, all_rows=True, settings=site.settings).rows


def test_search_with_filters_pages_a_reload_and_export(visit, site, tmp_path):
    tab, hits = visit(), api.search("故障定位", limit=40, settings=site.settings).rows
    tab.fill("[name=q]", "故障定位")
    tab.keyboard.press("Enter")
    expect(tab.locator(".paper")).to_have_count(20)
    assert titles(tab) == [hit["title"] for hit in hits[:20]]
    assert "故障定位" in tab.locator("mark").all_text_contents() and "keyword “" in tab.inner_text(".why")
    assert tab.locator("#related .chip").count() > 3
    tab.click("[rel=next]")
    tab.wait_for_url(re.compile("page=2"))
    tab.reload()
    assert titles(tab) == [hit["title"] for hit in hits[20:]] and tab.input_value("[name=q]") == "故障定位"

    for name, value in (("years", "2018-"), ("institution", "示例甲大学"), ("class", "TM")):
        tab.fill(f".search [name={name}]", value)
    tab.click(".search button")
    tab.wait_for_url(re.compile("class=TM"))
    allowed = {
        row["title"] for row in rows(site, "institution-papers", institution="示例甲大学") if (row["year"] or 0) >= 2018
    }
    assert titles(tab) and set(titles(tab)) <= allowed & {
        row["title"] for row in rows(site, "class-papers", **{"class": "TM"})
    }
    with tab.expect_download() as download:
        tab.click("#export button")
    download.value.save_as(tmp_path / "hits.ris")
    assert [r["title"] for r in rispy.load(tmp_path / "hits.ris", encoding="utf-8")][:20] == titles(tab)


def test_papers_keywords_and_institutions_lead_to_each_other_and_agree_with_the_queries(visit, site):
    tab = visit("/?q=故障定位")
    tab.click("#topic a")
    expect(tab.locator("h1")).to_have_text("故障定位")
    papers = rows(site, "keyword-papers", keyword="故障定位")
    expect(tab.locator("#papers h2")).to_have_text(
        f"Papers: {len(papers)} {sum(p['predicted'] for p in papers)} predicted"
    )
    assert titles(tab) == [paper["title"] for paper in papers[:20]]
    best = rows(site, "topic-institutions", keyword="故障定位")[0]
    expect(tab.locator("#institutions tr").first).to_contain_text(f"{best['institution']} Papers: {best['papers']}")

    tab.locator("#institutions a").first.click()
    expect(tab.locator("h1")).to_have_text(best["institution"])
    topic, partner = (
        rows(site, f"institution-{q}", institution=best["institution"])[0] for q in ("topics", "collaborators")
    )
    for role, row in (("topics", topic), ("collaborators", partner)):
        tab.locator(f".map.wide .{role} text").first.click()
        name = row.get("keyword") or row["institution"]
        expect(tab.locator("#papers h2")).to_have_text(re.compile(f"Papers: {row['papers']}\\s.*{name}", re.DOTALL))

    guessed = next(paper for paper in papers if paper["probability"])
    tab.goto(f"/papers/{guessed['paper_id']}")
    assert "故障定位" in tab.locator("#predicted .chip").all_text_contents()
    assert "故障定位" not in tab.locator("#facts .chip").all_text_contents()


def test_users_text_stays_text_and_every_page_fits_a_dark_chinese_phone(visit, site):
    tab = visit("/?q=HYPERLINK bold", viewport=PHONE, locale="zh-CN", color_scheme="dark")
    assert titles(tab)[0] == HOSTILE_TITLE.replace("<b>bold</b>", "bold")  # ingest takes out markup that it knows
    assert "linked" in tab.locator(".paper .chip").all_text_contents()
    paths = [tab.get_attribute(f"a[href^='/{name}/']", "href") for name in ("papers", "institutions")]
    paths.append(tab.get_by_text("linked").first.get_attribute("href"))
    for path in ("/", tab.url, *paths, "/review", "/review?kind=broader", "/add", "/runs"):
        tab.goto(path)
        found = "[window.hacked, document.querySelectorAll('img, [href^=missing]').length, document.body.scrollWidth]"
        assert tab.evaluate(found) == [None, 0, PHONE["width"]], path
        assert tab.inner_text("nav").split()[1] == "检索"
    assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(18, 22, 27)"
    tab.click("#language")
    tab.goto("/review#cards")
    expect(tab.locator("nav")).to_contain_text("Search")
    for part in ("h3", ".byline", "[value=accept]", "[value=reject]"):
        expect(tab.locator(f".card {part}").first).to_be_in_viewport(ratio=1)


def test_one_key_a_decision_across_pages_with_undo(visit, site):
    tab = visit("/review", "Ann")
    first = links(tab)
    for part in (".abstract", ".byline", ".proposal"):
        assert tab.locator(f".card {part}").count() >= 15
    for key in "ar" * 10:
        tab.keyboard.press(key)
    tab.wait_for_url(re.compile("after="))
    second = links(tab)
    assert len(second) == 20 and not any(link in first for link in second)
    expect(tab.locator(".card").first).to_be_in_viewport(ratio=1)
    assert [stored(site)[tuple(link)] for link in first] == [("accept", "Ann"), ("reject", "Ann")] * 10

    tab.keyboard.press("u")
    expect(tab.locator("#notice")).to_have_text("Decisions taken back: 1.")
    tab.reload()
    assert links(tab) == second and stored(site)[tuple(first[-1])] == (None, "Ann")
    eventually(lambda: api.status(settings=site.settings).accepted == 10)

    tab.goto("/review?show=decided")
    accepted = tab.locator(".card[data-decision=accept]").first
    expect(accepted).to_contain_text("Accepted by Ann")
    undone = [accepted.get_attribute("data-start"), accepted.get_attribute("data-end")]
    accepted.locator("[value=undo]").click()
    eventually(lambda: api.status(settings=site.settings).accepted == 9)
    eventually(lambda: tab.goto("/review") and links(tab)[:2] == [undone, first[-1]])


def test_two_reviewers_lose_nothing_and_overturn_nothing_unawares(visit, site):
    one, other = (visit("/review?papers=complete&upto=0.6", name) for name in ("Ann", "Bo"))
    shown = [tuple(link) for link in links(one)]
    one.keyboard.press("a")
    expect(one.locator(".card").first).to_contain_text("Accepted by Ann")
    other.keyboard.press("r")
    expect(other.locator("#notice")).to_contain_text("Not changed: Ann has decided")
    expect(other.locator(".card").first).to_contain_text("Accepted by Ann")
    other.keyboard.press("r")
    expect(other.locator(".card").nth(1)).to_contain_text("Rejected by Bo")
    assert [stored(site)[link] for link in shown[:2]] == [("accept", "Ann"), ("reject", "Bo")]
    other.locator(".card [value=reject]").first.click()
    expect(other.locator(".card").first).to_contain_text("Rejected by Bo")
    one.keyboard.press("u")
    expect(one.locator("#notice")).to_contain_text("Not changed: Bo has decided")
    assert stored(site)[shown[0]] == ("reject", "Bo")


def test_one_keywords_predictions_are_listed_and_decided_at_once(visit, site):
    commonest = (
        "MATCH ()-[e:PREDICTED_TOPIC]->(k) RETURN k.id AS id, k.name AS name, count(e) AS n ORDER BY n DESC LIMIT 1"
    )
    eventually(lambda: all(entry["applied"] for entry in site.get("/api/decisions").json()))
    [topic] = api.query(commonest, settings=site.settings).rows
    tab = visit(f"/review?kind=topics&name={topic['name']}", "Cy")
    expect(tab.locator("#total")).to_have_text(f"Links: {topic['n']}.")
    assert {end for _, end in links(tab)} == {topic["id"]}

    before = stored(site)
    tab.locator("[rel=next]").dblclick()
    tab.wait_for_url(re.compile("after="))
    assert stored(site) == before
    count = len(links(tab))
    tab.click(".many[value=reject]")
    expect(tab.locator(".card[data-decision=reject]")).to_have_count(count)
    tab.click("#undo-last")
    expect(tab.locator("#notice")).to_have_text(f"Decisions taken back: {count}.")
    tab.goto("/review?name=3D")
    expect(tab.locator(".problem")).to_have_text("no keyword is called '3D'")


def test_files_are_previewed_and_added_and_the_run_is_rolled_back(visit, site):
    tab, first = visit("/add"), api.runs(settings=site.settings).published
    content = "标题,摘要\n海岛微电网的故障定位新法,提出一种配电网故障定位方法。\n,没有标题\n".encode("gbk")
    tab.set_input_files("[name=files]", {"name": "新.csv", "mimeType": "text/csv", "buffer": content})
    tab.click("button.main")
    expect(tab.locator(".preview")).to_contain_text("records: 2, rejected: 1")
    expect(tab.locator(".preview")).to_contain_text("海岛微电网的故障定位新法")
    tab.click("#confirm")
    expect(tab.locator("#job h2")).to_have_text("The run has finished", timeout=300_000)
    assert tab.locator("#runs .state").all_inner_texts() == ["Published", "Replaced"]
    eventually(lambda: tab.goto("/?q=海岛微电网的故障定位新法") and titles(tab)[0] == "海岛微电网的故障定位新法")
    assert site.post("/api/suggest", json={"papers": []}).json()["run"] != first

    tab.goto(f"/runs/{first}/report")
    expect(tab.locator(".verdict").first).to_contain_text(re.compile(r"截至 \d{4}-\d\d-\d\d"))
    tab.goto("/runs")
    published = tab.input_value("[name=published]")
    tab.click("#rollback")
    expect(tab.locator("#runs .state")).to_have_text(["Withdrawn", "Published"])
    assert site.post("/runs/rollback", data={"published": published}).status_code == 409
