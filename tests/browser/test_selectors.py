"""The styles lean on Streamlit's markup, which an upgrade can change without a word."""

import re

from playwright.sync_api import expect

from benchmarks.harness import ROOT, open_group, player, serving, settle, upload

STREAMLITS = re.compile(r"\[data-(?:testid|stale)[^\]]*\]|#st\w+")
OURS = re.compile(r"st-key-|\.lab-")
LIST_SELECTORS = """css => {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  const within = (rules) => [...rules].flatMap((rule) => [rule.selectorText ?? [], within(rule.cssRules ?? [])].flat());
  return within(sheet.cssRules);
}"""
# Some elements are there for a moment only, so the page itself looks after each change.
WATCH = """selectors => {
  const unseen = new Set(selectors);
  const look = () => unseen.forEach((one) => document.querySelector(one) && unseen.delete(one) && seen(one));
  new MutationObserver(look).observe(document, { subtree: true, childList: true, attributes: true });
  look();
}"""


def wanted(page):
    """Each of Streamlit's names, and each whole selector that has no name of ours and so claims only their nesting."""
    css = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "ui" / "styles").glob("*.css"))
    found = {'[class*="st-key-"]'}
    for group in page.evaluate(LIST_SELECTORS, css):
        for selector in re.split(r",(?![^(]*\))(?![^()]*\([^()]*\)[^()]*\))", group):
            found.update(names := STREAMLITS.findall(selector))
            if names and not OURS.search(selector):
                found.add(re.sub(r"::[\w-]+|:(hover|active|focus[\w-]*)", "", selector).strip())
    return found


def test_each_of_streamlits_selectors_still_matches_something(page):
    selectors, seen = wanted(page), set()
    page.expose_function("seen", lambda selector: seen.add(selector))

    def visit(address):
        page.goto(f"{server.url}/{address}")
        page.evaluate(WATCH, sorted(selectors))
        expect(page.get_by_role("link", name="Data", exact=True)).to_be_visible()
        settle(page)

    with serving("--server.maxUploadSize=10") as server:
        visit("?dataset=iris")
        page.get_by_role("textbox", name="Exact rate").fill("fast")
        page.keyboard.press("Enter")
        expect(page.get_by_test_id("stAlertContentError")).to_be_visible()
        open_group(page, "training")
        visit("?dataset=lab_softmax&learning_rate=1.5")
        expect(player(page)).to_be_visible()
        page.keyboard.press("End")
        page.get_by_test_id("stPopoverButton").first.click()
        expect(page.get_by_test_id("stPopoverBody")).to_be_visible()
        page.keyboard.press("Escape")
        page.locator(".st-key-pin button").first.click()
        settle(page)
        page.locator(".st-key-predict button").first.click()
        expect(page.get_by_test_id("stMetricValue")).to_be_visible()
        page.keyboard.press("Escape")
        page.locator(".st-key-share button").first.click()
        page.get_by_role("tab", name="Report").click()
        page.get_by_role("textbox", name="Your notes").press_sequentially("Half a thought")
        expect(page.get_by_test_id("InputInstructions").first).to_be_attached()
        for address in ("compare?dataset=iris", "lessons?lesson=overshoot&view=projector"):
            visit(address)
            expect(player(page)).to_be_visible()
        visit("data")
        upload(page, "slow.csv", b"x,y\n" + b"".join(b"%d,%d\n" % (n % 97, n % 89) for n in range(1_500_000)))
        page.wait_for_function("document.querySelector('[data-testid=stSpinner]')")
        visit("data")
        upload(page, "too-large.csv", b"0" * 11 * 2**20)
        expect(page.get_by_test_id("stFileChip").get_by_role("alert")).to_be_attached()
        page.goto("about:blank")
    assert len(selectors) > 10 and sorted(selectors - seen) == []
