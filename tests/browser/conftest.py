from contextlib import contextmanager

import pytest
from browser.alone import launch_chromium
from playwright.sync_api import expect, sync_playwright
from running_server import running_server

import inkwalk
from inkwalk.showcase import shipped_books

# Only a hang should time out: a first run downloads models, and software GL is slow.
PATIENCE_MS = 900_000
# The player draws in another way where the renderer's name does not say that it is software.
CLAIM_A_GPU = """
    const read = WebGL2RenderingContext.prototype.getParameter;
    WebGL2RenderingContext.prototype.getParameter = function (name) {
        const value = read.call(this, name);
        return typeof value === "string" ? value.replace(/swiftshader/gi, "GPU") : value;
    };
"""

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def launch():
    with sync_playwright() as playwright:
        yield lambda *flags: launch_chromium(playwright, *flags)


@pytest.fixture(scope="session")
def browser(launch):
    with launch() as browser:
        yield browser


@contextmanager
def opened_page(browser, **device):
    """A tab that fails its test on an uncaught error or a request that leaves the machine."""
    with browser.new_context(reduced_motion="reduce", **device) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        errors, urls = [], []
        page.on("pageerror", lambda error: errors.append(error.stack or error))
        page.on("request", lambda request: urls.append(request.url[:200]))
        yield page
    assert not errors
    assert not [u for u in urls if not u.startswith(("http://127.0.0.1:", "blob:", "data:"))]


@pytest.fixture
def page(browser):
    with opened_page(browser, viewport={"width": 960, "height": 640}) as page:
        yield page


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The address of a real server, with a shelf that starts empty."""
    with running_server(tmp_path_factory.mktemp("shelf")) as url:
        yield url


@pytest.fixture(scope="session")
def storm_night_site(tmp_path_factory):
    """The folder of the shipped book, published. Do not change it."""
    site, credits = tmp_path_factory.mktemp("site"), "Drawn by <b>Inkwalk</b> & friends"
    return inkwalk.publish(shipped_books()[0], site, credits=credits).parent
