"""Real Chromium, driven by Playwright. A console error or a CSP violation fails the test."""

import os
import re
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

# Not localhost, so the page is not a secure context: what a phone on the LAN gets.
LAN_HOST = "gamehall.test"
PATIENCE_MS = 30_000

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}

REPORT_CSP = """
addEventListener("securitypolicyviolation", (event) =>
  console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`));
"""


# Playwright keeps an asyncio loop running in this thread, so it must end before Trio's tests start.
@pytest.fixture(scope="package")
def browser():
    name = os.environ.get("CHROMIUM", "chromium")
    path = shutil.which(name)
    if path is None and "CHROMIUM" in os.environ:
        pytest.fail(f"CHROMIUM names {name!r}, which is not a program")
    if path is None:
        pytest.skip("no browser: install chromium, or set CHROMIUM to the path of one")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path,
            args=[f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1", "--no-proxy-server"],
        )


@pytest.fixture
def visit(browser):
    """Opens a URL as a new person, with cookies and storage of their own, and gives the page.

    `phone` means a small touch screen on a plain-HTTP host name. Motion is reduced unless `motion`
    is set. `allow` is a regular expression for console errors that the test causes on purpose.
    """
    contexts, errors = [], []

    def open_page(url, *, phone=False, motion=False, allow=None):
        def note(message):
            if message.type == "error" and not (allow and re.search(allow, message.text)):
                errors.append(f"{message.text} ({message.location['url']})")

        context = browser.new_context(
            **(PHONE if phone else LAPTOP), reduced_motion="no-preference" if motion else "reduce"
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(REPORT_CSP)
        context.on("console", note)
        context.on("weberror", lambda event: errors.append(event.error.stack or str(event.error)))
        page = context.new_page()
        page.goto(url.replace(urlsplit(url).hostname, LAN_HOST, 1) if phone else url)
        return page

    yield open_page
    seen = list(errors)
    for context in contexts:
        context.close()
    assert not seen, "the browser reported errors"
