"""Operations on ragged rows and sparse matrices that the model uses throughout."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]

_ROWS_AT_ONCE, _SORTED_AT_ONCE = 2048, 1 << 20
_FEW = 4096  # values, for which a library's own checks would take longer than the work
_DENSE_VALUES = 1 << 20  # few enough to stay in the processor's cache


def blocks(rows: Ints, size: int) -> Iterator[Ints]:
    for start in range(0, len(rows), size):
        yield rows[start : start + size]


def offsets_of(lengths: Ints) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start .. start + length`, one after the other."""
    offsets = offsets_of(lengths)
    return np.asarray((starts - offsets[:-1]).repeat(lengths) + np.arange(offsets[-1]))


def descending_order(groups: Ints, scores: Floats) -> Ints:
    """The order by group and then by falling score. Packing both in one integer makes it a single sort."""
    bits = scores.astype(np.float32).view(np.int32).astype(np.int64)
    rising = np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)
    keys: Ints = (groups.astype(np.int64) << 32) - rising
    return keys.argsort(kind="stable")


def places(groups: Ints, scores: Floats) -> Ints:
    """The place of each row in its group by falling score, from 0. Earlier rows win ties."""
    order = descending_order(groups, scores)
    found = np.empty(len(order), np.int64)
    found[order] = np.arange(len(order)) - offsets_of(np.bincount(groups))[groups[order]]
    return found


def unchecked(data: Floats, indices: Ints, indptr: Ints, columns: int) -> csr_array:
    """A matrix from valid parts. scipy's constructor checks them again, which on one paper is most of the time."""
    matrix = csr_array.__new__(csr_array)
    parts = {"data": data, "indices": indices, "indptr": indptr.astype(indices.dtype, copy=False)}
    vars(matrix).update(parts, _shape=(len(indptr) - 1, int(columns)), maxprint=50)
    return matrix


def sparse(rows: Ints, columns: Ints, shape: tuple[int, int], values: Floats | None = None) -> csr_array:
    """A matrix from its entries. Repeated entries add up."""
    if not len(rows):
        return empty(*shape)
    data = np.ones(len(rows), np.float32) if values is None else values.astype(np.float32)
    if len(rows) > _FEW:
        return csr_array((data, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)
    order, offsets = rows.argsort(kind="stable"), offsets_of(np.bincount(rows, minlength=shape[0]))
    matrix = unchecked(data[order], columns[order].astype(np.int32), offsets, shape[1])
    matrix.sum_duplicates()
    return matrix


def empty(rows: int, columns: int) -> csr_array:
    return unchecked(np.zeros(0, np.float32), np.zeros(0, np.int32), np.zeros(rows + 1, np.int32), columns)


def product(left: csr_array, right: csr_array) -> csr_array:
    return left @ right if left.nnz and right.nnz else empty(left.shape[0], right.shape[1])


def added(first: csr_array, *others: csr_array) -> csr_array:
    return sum((other for other in others if other.nnz), first)


def rows_of(matrix: csr_array, rows: Ints) -> csr_array:
    """`matrix[rows]`, for rows from 0 up."""
    if len(rows) > _FEW // 32:
        return matrix[rows]
    starts = matrix.indptr[rows]
    taken = ranges(starts, lengths := matrix.indptr[rows + 1] - starts)
    return unchecked(matrix.data[taken], matrix.indices[taken], offsets_of(lengths), matrix.shape[1])


def row_lengths(matrix: csr_array) -> Ints:
    return matrix.indptr[1:] - matrix.indptr[:-1]


def entry_rows(matrix: csr_array) -> Ints:
    """The row of each stored entry."""
    return np.arange(matrix.shape[0]).repeat(row_lengths(matrix))


def with_values(matrix: csr_array, values: Floats | Flags) -> csr_array:
    # The indices are copied, because scipy may sort those of either matrix in place.
    return unchecked(values.astype(np.float32), matrix.indices.copy(), matrix.indptr, matrix.shape[1])


def row_sums(matrix: csr_array, values: Floats | Flags) -> Floats:
    """For each row, the sum of a value for each of its entries."""
    sums, filled = np.zeros(matrix.shape[0], np.float32), row_lengths(matrix).nonzero()[0]
    sums[filled] = np.add.reduceat(values.astype(np.float32, copy=False), matrix.indptr[filled])
    return sums


def with_entries(matrix: csr_array, keep: Flags) -> csr_array:
    indptr = offsets_of(keep.astype(np.int8))[matrix.indptr]
    return unchecked(matrix.data[keep], matrix.indices[keep].astype(np.int32, copy=False), indptr, matrix.shape[1])


def scale_rows(matrix: csr_array, factors: Floats) -> csr_array:
    return with_values(matrix, matrix.data * factors.repeat(row_lengths(matrix)))


def unit_rows(matrix: csr_array, norm: int = 2) -> csr_array:
    """Rows scaled to length 1. With `norm=1`, a product with them is a mean."""
    if not matrix.nnz:
        return empty(*matrix.shape)
    lengths = row_sums(matrix, matrix.data**norm) ** (1 / norm)
    return scale_rows(matrix, 1 / np.maximum(lengths, 1e-12))


def strongest(matrix: csr_array, count: int) -> csr_array:
    """The `count` largest entries of each row."""
    if matrix.nnz > _SORTED_AT_ONCE and (half := matrix.shape[0] // 2):
        return joined([strongest(matrix[:half], count), strongest(matrix[half:], count)])
    return with_entries(matrix, places(entry_rows(matrix), matrix.data) < count)


def joined(parts: Sequence[csr_array]) -> csr_array:
    """The rows of each part, one under the other."""
    return parts[0] if len(parts) == 1 else vstack(parts, format="csr")


def stacked(make: Callable[[Ints], csr_array], rows: Ints) -> csr_array:
    """`make(rows)`, a block at a time, so that what it needs on the way stays small."""
    return joined([make(block) for block in blocks(rows, _ROWS_AT_ONCE)] or [make(rows)])


def entries(matrix: csr_array, rows: Ints, columns: Ints) -> Floats:
    """The values at these places. Column -1 gives 0."""
    if not len(rows) or not matrix.nnz:
        return np.zeros(len(rows), np.float32)
    if max(len(rows), matrix.nnz) <= _FEW:
        stored, wanted = (entry_rows(matrix) << 32) + matrix.indices, (rows.astype(np.int64) << 32) + columns
        order = stored.argsort()
        found = order.take(stored[order].searchsorted(wanted), mode="clip")
        return np.where(stored[found] == wanted, matrix.data[found], 0).astype(np.float32)
    if not matrix.has_sorted_indices:  # scipy searches sorted rows by bisection
        matrix = matrix.sorted_indices()
    return np.where(columns >= 0, matrix[rows, np.maximum(columns, 0)], 0).astype(np.float32)


def entries_under(matrix: csr_array, rows: Ints, pattern: csr_array) -> Floats:
    """For each entry (i, j) of `pattern`, the value at (rows[i], j). It is quick where equal rows stand together."""
    width = matrix.shape[1]
    height = max(1, _DENSE_VALUES // max(width, 1))
    dense, found = np.zeros(min(height, matrix.shape[0]) * width, np.float32), np.empty(pattern.nnz, np.float32)
    stored = (np.arange(matrix.shape[0]) % height * width).repeat(row_lengths(matrix)) + matrix.indices
    wanted = (rows % height * width).repeat(row_lengths(pattern)) + pattern.indices
    bands = rows // height
    for start, stop in pairwise([0, *(bands[1:] != bands[:-1]).nonzero()[0] + 1, len(rows)] if len(rows) else []):
        top = bands[start] * height
        band = slice(matrix.indptr[top], matrix.indptr[min(top + height, matrix.shape[0])])
        asked = slice(pattern.indptr[start], pattern.indptr[stop])
        dense[stored[band]] = matrix.data[band]
        found[asked] = dense[wanted[asked]]
        dense[stored[band]] = 0
    return found


def used_columns(matrix: csr_array) -> tuple[csr_array, Ints]:
    """The matrix without its empty columns, and the numbers that the others had."""
    renumbered, used = pd.factorize(matrix.indices)
    return unchecked(matrix.data, renumbered.astype(np.int32), matrix.indptr, len(used)), used


def pair_keys(rows: Ints, hashes: Hashes | Ints) -> Hashes:
    """One number for each pair of a row and a hash or a column."""
    return hashes.astype(np.uint64, copy=False) + rows.astype(np.uint64) * np.uint64(0xBF58476D1CE4E5B9)


def group_maximum(groups: Ints, values: NDArray[Any], size: int, least: float = -np.inf) -> Floats:
    best = np.full(size, least, np.float32)
    np.maximum.at(best, groups, values.astype(np.float32))
    return best


class Lookup:
    """Finds the position of a hash among distinct hashes, or -1."""

    def __init__(self, hashes: Hashes) -> None:
        self.hashes = hashes
        self._index = pd.Index(hashes)
        self._index.get_indexer(self._index[:1])  # builds the table now, which two threads must not do at once

    def __len__(self) -> int:
        return len(self.hashes)

    def __call__(self, hashes: Hashes) -> Ints:
        if len(hashes) > _FEW // 16 or not len(self):
            return self._index.get_indexer(pd.Index(hashes, copy=False))
        order, rising = self._sorted
        found = order.take(rising.searchsorted(hashes), mode="clip")
        return np.where(self.hashes[found] == hashes, found, -1)

    @cached_property
    def _sorted(self) -> tuple[Ints, Hashes]:
        order = self.hashes.argsort()
        return order, self.hashes[order]

    def values(self, hashes: Hashes, values: NDArray[Any], missing: float) -> NDArray[Any]:
        """The value that stands at each hash's position."""
        return at(values, self(hashes), missing)


def at(values: NDArray[Any], positions: Ints, missing: float = np.nan) -> NDArray[Any]:
    """The values at these positions, and `missing` at negative ones."""
    if not len(values):
        return np.full(len(positions), missing)
    return np.where(positions >= 0, values.take(positions, axis=0, mode="clip"), missing)
