import contextlib

import pytest
from playwright.sync_api import expect

from tests.browser.tab import Tab
from tests.server.fakes import TOKEN, running, service

PATIENCE_MS = 30_000
"""Only a failing test waits so long."""


@pytest.fixture
def serve(browser, tmp_path):
    """Returns a function that starts a server, as `fakes.service` sets it up, and opens its page.

    Afterwards no script may have failed, and the page's Content Security Policy may have had
    nothing to block, as it would a request to anywhere else.
    """
    expect.set_options(timeout=PATIENCE_MS)
    faults = []

    def start(documents=None, at="/", access=None, device=None, **settings):
        served = service(tmp_path, documents, **settings)
        server = stack.enter_context(contextlib.ExitStack())
        client = server.enter_context(running(served, access))
        client.stop = server.close
        home = str(client.base_url)
        options = {"base_url": home, "reduced_motion": "reduce", **(device or {})}
        context = stack.enter_context(browser.new_context(**options))
        if not access:  # As after opening the address that the server prints.
            cookie = {"name": f"mcmemnet-{client.base_url.port}", "value": TOKEN, "url": home}
            context.add_cookies([cookie])
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda failure: faults.append(failure.error.stack))
        context.on("console", lambda line: "Security" in line.text and faults.append(line.text))
        return Tab(context, client, tmp_path, at)

    with contextlib.ExitStack() as stack:
        yield start
    assert not faults
