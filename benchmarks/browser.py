"""A page in Chromium, for the benchmarks that open a report."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from benchmarks.tools import program


@contextmanager
def offline_page():
    quiet = ["--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=quiet)
        yield browser.new_context(offline=True).new_page()
