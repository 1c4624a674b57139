"""Batches on disk, a file an entry, from which any rows can be read back as one batch."""

import mmap
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import IO, Any

import numpy as np
import tensorflow as tf

from mcmemnet.batching.batch import axis_of

Arrays = dict[str, np.ndarray]
Layout = dict[str, tuple[str, tuple[int, ...]]]
"""Each entry's dtype, and its shape after the first dimension."""
Opener = Callable[[str], IO[bytes]]

_RESIDENT_BYTES = 64_000_000
_BATCH_ITEMS = 1_000_000


def write_batches(batches: Iterable[Mapping[str, Any]], file_of: Opener) -> Layout:
    """Appends each entry of each batch to `file_of(name)`."""
    layout: Layout = {}
    for batch in batches:
        for name, values in batch.items():
            if name == f"{axis_of(name, batch)}_row":
                continue
            array = np.asarray(values)
            layout[name] = (array.dtype.name, array.shape[1:])
            if array.dtype == object:
                file_of(name).writelines(array)
                name, array = f"{name}.sizes", np.array([len(text) for text in array], np.int64)
            file_of(name).write(array.tobytes())
    return layout


class Store:
    """Reads what `write_batches` wrote. Memory use depends on the rows asked for, not the size."""

    def __init__(self, layout: Layout, file_of: Opener) -> None:
        self._layout = layout
        self._large: dict[str, mmap.mmap] = {}
        self._values: Arrays = {}
        self._text_bounds: Arrays = {}
        for name, (dtype, shape) in layout.items():
            if dtype == "object":
                self._text_bounds[name] = _bounds(self._map(file_of, f"{name}.sizes", "int64"))
                dtype = "uint8"
            self._values[name] = self._map(file_of, name, dtype).reshape(-1, *shape)
        self._bounds = {
            name.removesuffix("_count"): _bounds(values)
            for name, values in self._values.items()
            if name.endswith("_count") and axis_of(name, layout) is None
        }
        self._check_sizes()

    def _check_sizes(self) -> None:
        """An entry of the wrong length would be read without complaint, as another row's."""
        sizes = {axis: bounds[-1] for axis, bounds in self._bounds.items()}
        rows = len(next(iter(self._bounds.values()))) - 1
        for name, values in self._values.items():
            axis, ends = axis_of(name, self._layout), self._text_bounds.get(name)
            size = len(values) if ends is None else np.sum(ends[1:] <= len(values))
            if size != (wanted := sizes[axis] if axis else rows):
                raise ValueError(
                    f"The entry {name!r} has {size} values, not one for each of {wanted} "
                    f"{f'items of the {axis} axis' if axis else 'questions'}. An entry on an axis "
                    "starts with its name, as `memory_token` does."
                )

    @property
    def specs(self) -> dict[str, tf.TensorSpec]:
        """The signature of the batches that `read` returns."""
        return {
            name: tf.TensorSpec([None, *shape], tf.string if dtype == "object" else dtype)
            for name, (dtype, shape) in self._layout.items()
        } | {f"{axis}_row": tf.TensorSpec([None], tf.int32) for axis in self._bounds}

    @property
    def nbytes(self) -> int:
        return sum(values.nbytes for values in self._values.values())

    def column(self, name: str) -> np.ndarray:
        """Returns the whole of one numeric entry."""
        return self._values[name]

    def parts(self, most: int, rows: np.ndarray | None = None) -> Iterator[np.ndarray]:
        """Divides rows, by default all, into batches of `most`, or fewer if they are long."""
        rows = np.arange(len(next(iter(self._bounds.values()))) - 1) if rows is None else rows
        sizes = np.max([bounds[rows + 1] - bounds[rows] for bounds in self._bounds.values()], 0)
        totals, first = _bounds(sizes), 0
        while first < len(rows):
            fitting = np.searchsorted(totals, totals[first] + _BATCH_ITEMS, "right") - 1
            end = np.clip(fitting, first + 1, first + most)
            yield rows[first:end]
            first = end

    def read(
        self, rows: np.ndarray, numbers: np.ndarray | None = None, names: Iterable[str] = ()
    ) -> Arrays:
        """Returns those rows as a batch, in which they are called `numbers` (default 0, 1, ...).

        `names` limits it to those entries.
        """
        numbers = (np.arange(len(rows)) if numbers is None else numbers).astype(np.int32)
        batch: Arrays = {}
        items: dict[str | None, np.ndarray] = {None: rows}
        for axis, bounds in self._bounds.items():
            count = bounds[rows + 1] - bounds[rows]
            items[axis] = np.repeat(bounds[rows] - _bounds(count)[:-1], count)
            items[axis] += np.arange(len(items[axis]))
            batch[f"{axis}_row"] = np.repeat(numbers, count)
        for name in names or self._values:
            values, index = self._values[name], items[axis_of(name, self._layout)]
            if (ends := self._text_bounds.get(name)) is None:
                batch[name] = self._take(name, index, len(rows))
            else:
                texts = [values[ends[item] : ends[item + 1]].tobytes() for item in index]
                batch[name] = np.array(texts, object)
                if name in self._large:
                    self._large[name].madvise(mmap.MADV_DONTNEED)
        return batch

    def _take(self, name: str, index: np.ndarray, rows: int) -> np.ndarray:
        """Reads a large entry in parts: touching one row may map megabytes around it."""
        values = self._values[name]
        if (pages := self._large.get(name)) is None:
            return values.take(index, axis=0)
        parts = []
        for part in np.array_split(index, min(len(pages) // _RESIDENT_BYTES, rows // 256 + 1)):
            parts.append(values.take(part, axis=0))
            pages.madvise(mmap.MADV_DONTNEED)
        return np.concatenate(parts)

    def _map(self, file_of: Opener, name: str, dtype: str) -> np.ndarray:
        file = file_of(name)
        if not file.seek(0, 2):
            return np.zeros(0, dtype)
        pages = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        if len(pages) > _RESIDENT_BYTES and hasattr(pages, "madvise"):
            self._large[name] = pages
        return np.frombuffer(pages, dtype)


def _bounds(count: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(count, dtype=np.int64)])
