"""The demo's page in a real browser."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE_MS = 60_000

# In CI a missing browser is a failure.
needs_chromium = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("SOIREE_REQUIRE_BROWSER"),
    reason="Chromium is not on PATH (on Debian: apt-get install chromium)",
)


class Window:
    """What a person does on the page."""

    def __init__(self, page):
        self.page = page
        self.log = page.locator("#channel-message-list")
        self.box = page.get_by_role("textbox", name="Message", exact=True)

    def message(self, words):
        return self.log.get_by_role("article").filter(has_text=words).last

    def say(self, text):
        self.box.fill(text)
        self.page.get_by_role("button", name="Send").click()
        expect(self.message(text)).to_be_visible()

    def run(self, command, **options):
        self.box.fill(f"/{command}")
        self.page.get_by_role("option").filter(has=self.page.get_by_text(f"/{command}", exact=True)).click()
        for name, value in options.items():
            field = self.page.get_by_label(f"{name}, required")
            field.fill(value)
            if field.get_attribute("role") == "combobox":
                self.page.get_by_role("option", name=value, exact=True).click()
        self.page.get_by_role("button", name="Send").click()

    def press(self, label):
        self.log.get_by_role("button", name=label).last.click()

    def packet(self):
        """Presses the newest Get packet, and downloads what comes."""
        files = self.log.get_by_role("button", name="Download")
        before = files.count()
        self.press("Get packet")
        with self.page.expect_download() as download:
            files.nth(before).click()
        return download.value.path().read_text(encoding="utf-8")

    def paste(self, reply):
        self.press("Paste reply")
        form = self.page.get_by_role("dialog")
        form.get_by_role("textbox").fill(reply)
        form.get_by_role("button", name="Submit").click()

    def view_as(self, name):
        [viewer] = self.page.get_by_label("Viewing as").select_option(label=name)
        self.page.wait_for_function("id => simcordPreview.ready && simcordPreview.viewerId === id", arg=viewer)


@contextmanager
def window_on(address, width=1000, height=800):
    assert CHROMIUM, "Chromium is not on PATH"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE_MS)
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        yield Window(page)
        assert not errors
