"""Chromium and Firefox behind one small interface, so that each check is written once."""

import shutil
from pathlib import Path

import pytest

HEIGHT = 800
# Without this style for its own window, Firefox does not get as narrow as a phone.
NARROW_FIREFOX = ":root { min-width: 0 !important; } #navigator-toolbox { display: none; }"


class Chromium:
    """Driven by Playwright. A test that needs more than the shared methods uses `page`."""

    def __init__(self, page):
        self.page = page

    def open(self, path):
        self.page.goto(path.as_uri())

    def back(self):
        self.page.go_back()

    def resize(self, width):
        self.page.set_viewport_size({"width": width, "height": HEIGHT})

    def evaluate(self, expression):
        return self.page.evaluate(expression)

    def click(self, selector):
        self.page.locator(selector).first.click()

    def fill(self, selector, text):
        self.page.locator(selector).first.fill(text)


class Firefox:
    """Driven by Marionette, because Playwright needs a build of Firefox of its own."""

    def __init__(self, client):
        self.client = client

    def open(self, path):
        self.client.navigate(path.as_uri())

    def back(self):
        self.client.go_back()

    def resize(self, width):
        self.client.set_window_rect(width=width, height=HEIGHT)

    def evaluate(self, expression):
        return self.client.execute_script(f"return (\n{expression}\n)", sandbox=None)

    def click(self, selector):
        self.client.find_element("css selector", selector).click()

    def fill(self, selector, text):
        from marionette_driver.keys import Keys

        field = self.client.find_element("css selector", selector)
        field.send_keys(Keys.END, Keys.BACK_SPACE * len(field.get_property("value")), text)


def _program(*names):
    for name in names:
        if path := shutil.which(name):
            return Path(path).resolve()
    pytest.skip(f"{names[0]} is not installed")


@pytest.fixture(scope="module")
def chromium_process():
    program = _program("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def chromium(chromium_process):
    with chromium_process.new_page(offline=True) as page:
        yield Chromium(page)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = _program("firefox-esr", "firefox")
    if not (program.parent / "application.ini").exists():
        pytest.skip(f"Marionette cannot start Firefox through the wrapper {program}")
    marionette = pytest.importorskip("marionette_driver.marionette")

    folder = tmp_path_factory.mktemp("firefox")
    styles = folder / "profile" / "chrome"
    styles.mkdir(parents=True)
    (styles / "userChrome.css").write_text(NARROW_FIREFOX)
    client = marionette.Marionette(
        bin=str(program),
        port=0,
        headless=True,
        profile=str(folder / "profile"),
        prefs={"toolkit.legacyUserProfileCustomizations.stylesheets": True},
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
    )
    try:
        client.start_session()
        yield Firefox(client)
    finally:
        client.cleanup()


@pytest.fixture(params=["chromium", "firefox"])
def browser(request):
    return request.getfixturevalue(request.param)
