import contextlib

import pytest
from pydantic import TypeAdapter

from mcmemnet.server.routes import asking, documents, labels, originals, queue, table, teaching
from tests.server import fakes

_SHAPES = [
    (route, TypeAdapter(route.responses[200]["model"]))
    for part in (asking, documents, originals, table, labels, queue, teaching)
    for route in part.router.routes
    if 200 in route.responses
]


def _as_described(reply):
    request = reply.request
    path = request.url.path.removeprefix("/api")
    for route, shape in _SHAPES:
        if reply.is_success and request.method in route.methods and route.path_regex.match(path):
            shape.validate_json(reply.read())


@pytest.fixture
def serve(tmp_path):
    """Returns a function that starts a server. Each reply must fit the OpenAPI description."""
    with contextlib.ExitStack() as opened:

        def started(*documents, access=None, **settings):
            service = fakes.service(tmp_path, *documents, **settings)
            client = opened.enter_context(fakes.running(service, access))
            client.event_hooks = {"response": [_as_described]}
            return client

        yield started
