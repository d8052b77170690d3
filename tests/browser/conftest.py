"""Starts `damier serve` and a headless Chromium.

DAMIER names the binary. SCREENSHOTS names a folder to keep pictures in. With PAGE_FROM_SOURCE set,
the page comes from the checkout, so that a change to it needs no build.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

PROJECT = Path(__file__).parents[2]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def url(tmp_path_factory):
    binary = os.environ.get("DAMIER", PROJECT / "target/debug/damier")
    environment = {**os.environ, "DAMIER_DATA": str(tmp_path_factory.mktemp("data"))}
    command = [binary, "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as server:
        yield json.loads(server.stdout.readline())["url"]
        server.kill()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, url):
    """Opens the page in a new profile. The test fails if a script does, or if anything leaves the server."""
    contexts, faults = [], []

    def from_source(route):
        route.fulfill(path=PROJECT / "src/web/page" / (route.request.url.removeprefix(url) or "index.html"))

    def open_page(link="", **settings):
        context = browser.new_context(
            **{"viewport": {"width": 1180, "height": 760}, "locale": "en-GB", **settings}
        )
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on(
            "request", lambda sent: sent.url.removeprefix("blob:").startswith(url) or faults.append(sent)
        )
        if os.environ.get("PAGE_FROM_SOURCE"):
            context.route(lambda address: address.startswith(url) and "/api/" not in address, from_source)
        contexts.append(context)
        page = context.new_page()
        page.goto(url + link)
        expect(page.locator("#status")).not_to_be_empty()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def photograph():
    def take(page, name):
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}.png", animations="disabled", full_page=True)

    return take
