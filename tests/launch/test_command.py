import io
import json
import sys

from launch import _command
from mcmemnet.core.options import Options


def test_output_is_utf_8_whatever_the_locale(monkeypatch):
    printed = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(printed, encoding="ascii"))
    _command.run(lambda _: _command.print_json("Zoë 東京"), Options, [])
    assert json.loads(printed.getvalue().decode()) == "Zoë 東京"
