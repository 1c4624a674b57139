"""Keeps the import paths of earlier releases working. Each gives the very module that moved."""

import importlib
import importlib.abc
import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_TODAY = {
    "config": "runs.config",
    "encoding.for_keras": "data.for_keras",
    "errors": "core.errors",
    "evaluation": "stats",
    "evaluation.evaluate": "answering.evaluate",
    "evaluation.outcomes": "stats.outcomes",
    "evaluation.paired": "stats.paired",
    "limits": "core.limits",
    "models.base": "readers.base",
    "options": "core.options",
    "question": "core.question",
    "ragged": "core.ragged",
    "serving.answer": "tasks.answer",
    "serving.reader": "answering.reader",
    "training.trained": "runs.trained",
}
_MOVED = {f"mcmemnet.{earlier}": f"mcmemnet.{today}" for earlier, today in _TODAY.items()}


class _EarlierPaths(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return importlib.util.spec_from_loader(name, self) if name in _MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(_MOVED[module.__name__])


def install() -> None:
    sys.meta_path.insert(0, _EarlierPaths())
