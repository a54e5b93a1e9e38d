"""The types of the arrays that kernels use as working memory."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Protocol, overload


class Buffer[Item](Protocol):
    """A `memoryview` of ints or floats, indexed by one non-negative int for each dimension.

    Only interpreted code may slice it or iterate over it, and only if it has one dimension.
    `numpy.asarray` returns a view of it.
    """

    @property
    def shape(self) -> tuple[int, ...]: ...

    def tolist(self) -> list[Item]: ...

    def __buffer__(self, flags: int, /) -> memoryview: ...

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Item]: ...

    @overload
    def __getitem__(self, index: int | tuple[int, ...], /) -> Item: ...

    @overload
    def __getitem__(self, index: slice, /) -> Buffer[Item]: ...

    def __setitem__(self, index: int | tuple[int, ...], item: Item, /) -> None: ...


class Rows(defaultdict[int, list[int]]):
    """Scratch memory with the shape of the zeroed 2-D `buffer`, indexed as ``rows[row][column]``.

    Interpreted code gets a list for each row that it uses, which is several times faster to index than a
    2-D `memoryview`. Compiled code gets `buffer`. Neither sees the other's writes.
    """

    def __init__(self, buffer: Buffer[int]) -> None:
        super().__init__(lambda: [0] * buffer.shape[1])
        self.buffer = buffer
