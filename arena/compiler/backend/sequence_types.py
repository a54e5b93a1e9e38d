"""The Numba types of tuples of any length, lists and constant dicts, and the rules that relate types."""

from collections.abc import Sequence

from numba import types
from numba.core.datamodel import DataModelManager
from numba.core.errors import TypingError
from numba.core.typing import Context
from numba.extending import models, register_model

from .cache_key import format_layout
from .type_inference import widen_type

MEMINFO = types.MemInfoPointer(types.voidptr)


class SequenceType(types.IterableType):
    """A sequence of `dtype` items whose length is known at run time. `python_type` is its class in Python."""

    def __init__(self, dtype: types.Type, python_type: type, name: str) -> None:
        self.dtype, self.python_type = dtype, python_type
        super().__init__(f"{name}[{format_layout(dtype)}]")

    @property
    def key(self) -> object:
        return self.dtype, self.python_type

    @property
    def iterator_type(self) -> SequenceIteratorType:
        if self.dtype == types.undefined:  # Type inference retries once an `append` has refined the type.
            raise TypingError("a list is read, but no item is added to it in the function that creates it")
        return SequenceIteratorType(self)


class ViewType(SequenceType):
    """An immutable sequence: a tuple, or a constant list or set. A slice shares its memory."""

    def __init__(self, dtype: types.Type, python_type: type = tuple) -> None:
        name = "tuple" if python_type is tuple else f"constant_{python_type.__name__}"
        super().__init__(dtype, python_type, name)


class ListType(SequenceType):
    """A list. The `dtype` of ``[]`` is undefined until a method call adds an item."""

    mutable = True

    def __init__(self, dtype: types.Type) -> None:
        super().__init__(dtype, list, "list")


class SequenceIteratorType(types.SimpleIteratorType):
    def __init__(self, sequence: SequenceType) -> None:
        self.sequence = sequence
        super().__init__(f"iterator[{sequence}]", sequence.dtype)

    @property
    def key(self) -> object:
        return self.sequence


class MappingType(types.IterableType):
    """A constant dict, as parallel sequences of keys and values."""

    def __init__(self, key_type: types.Type, value_type: types.Type) -> None:
        self.keys, self.values = ViewType(key_type), ViewType(value_type)
        super().__init__(f"constant_dict[{key_type}, {value_type}]")

    @property
    def key(self) -> object:
        return self.keys, self.values

    @property
    def iterator_type(self) -> SequenceIteratorType:
        return self.keys.iterator_type


@register_model(ViewType)
class _ViewModel(models.StructModel):
    def __init__(self, manager: DataModelManager, view: ViewType) -> None:
        members = [("meminfo", MEMINFO), ("data", types.CPointer(types.int64)), ("length", types.int64)]
        super().__init__(manager, view, members)


@register_model(ListType)
class _ListModel(models.StructModel):
    def __init__(self, manager: DataModelManager, list_type: ListType) -> None:
        super().__init__(manager, list_type, [("meminfo", MEMINFO), ("header", types.CPointer(types.int64))])


@register_model(SequenceIteratorType)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: DataModelManager, iterator: SequenceIteratorType) -> None:
        members = [("sequence", iterator.sequence), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(manager, iterator, members)


@register_model(MappingType)
class _MappingModel(models.StructModel):
    def __init__(self, manager: DataModelManager, mapping: MappingType) -> None:
        super().__init__(manager, mapping, [("keys", mapping.keys), ("values", mapping.values)])


def make_sequence_type(dtype: types.Type, python_type: type) -> SequenceType:
    """Return the type of a newly built list or tuple."""
    return ListType(dtype) if python_type is list else ViewType(dtype)


def get_python_type(numba_type: types.Type) -> type | None:
    """Return the class of a sequence or a fixed-length tuple, and None for any other type."""
    if isinstance(numba_type, SequenceType):
        return numba_type.python_type
    return tuple if isinstance(numba_type, types.BaseTuple) else None


def list_item_types(numba_type: types.Type) -> list[types.Type]:
    """List the types that the items of a sequence or a fixed-length tuple can have."""
    return [numba_type.dtype] if isinstance(numba_type, SequenceType) else [*numba_type]


def unify_items(context: Context, containers: Sequence[types.Type]) -> types.Type | None:
    """Return the type that holds every item of `containers`, or None if there is none."""
    dtype = types.undefined
    for container in containers:
        for item_type in list_item_types(container):
            dtype = context.unify_pairs(dtype, widen_type(item_type))
            if dtype is None:
                return None
    return widen_type(dtype)


def unify_containers(context: Context, first: types.Type, second: types.Type) -> types.Type | None:
    """Unify two types that Numba cannot: named tuples, and sequences that differ in length or item type."""
    pair = tuple(
        ViewType(types.int64) if isinstance(each, types.RangeType) else each for each in (first, second)
    )
    if any(isinstance(each, types.BaseNamedTuple) for each in pair):
        if getattr(first, "instance_class", None) is not getattr(second, "instance_class", None):
            return None
        fields = [context.unify_pairs(*field_pair) for field_pair in zip(first, second, strict=True)]
        return None if None in fields else types.BaseTuple.from_types(fields, first.instance_class)
    if not all(map(get_python_type, pair)) or (dtype := unify_items(context, pair)) is None:
        return None
    lists = [each for each in pair if isinstance(each, ListType)]
    # Converting a list would copy it, and its aliases would then miss later mutations.
    if any(each.dtype not in (dtype, types.undefined) for each in lists):
        return None
    return ListType(dtype) if lists else ViewType(dtype)


def can_hold(target: types.Type, source: types.Type) -> bool:
    """Whether a value of type `source` converts to `target` without changing. Lengths are checked later."""
    source = types.unliteral(source)
    if source in (target, types.undefined):
        return True
    if isinstance(source, types.Optional):
        return can_hold(target, source.type)
    if isinstance(target, types.Optional):
        return source == types.none or can_hold(target.type, source)
    if isinstance(target, types.BaseTuple) and isinstance(source, types.BaseTuple):
        is_same_class = getattr(target, "instance_class", tuple) is getattr(source, "instance_class", tuple)
        return (
            is_same_class and len(target) == len(source) and all(map(can_hold, target, source, strict=True))
        )
    if isinstance(target, ListType):
        return isinstance(source, ListType) and source.dtype == types.undefined
    if isinstance(target, ViewType | types.UniTuple):
        is_tuple = get_python_type(source) is tuple and not isinstance(source, types.BaseNamedTuple)
        return is_tuple and all(can_hold(target.dtype, item) for item in list_item_types(source))
    if isinstance(target, types.Array):
        return isinstance(source, types.Array) and (source.dtype, source.ndim) == (target.dtype, target.ndim)
    if target == types.float64:
        return isinstance(source, types.Boolean | types.Integer | types.Float)
    return target == types.int64 and isinstance(source, types.Boolean | types.Integer | types.IntEnumMember)


def is_fixed_size(numba_type: types.Type) -> bool:
    """Whether `numba_type` is a scalar, or a fixed-length tuple of such types."""
    if isinstance(numba_type, types.BaseTuple):
        return all(map(is_fixed_size, numba_type))
    return not isinstance(numba_type, SequenceType | types.Array | types.Optional | types.NoneType)


def strip_field_names(numba_type: types.Type) -> types.Type:
    """Replace named tuples with plain tuples, so that their classes are not pickled into a cache file."""
    if isinstance(numba_type, types.BaseTuple):
        return types.BaseTuple.from_types([strip_field_names(item_type) for item_type in numba_type])
    if isinstance(numba_type, ViewType):
        return ViewType(strip_field_names(numba_type.dtype))
    if isinstance(numba_type, types.Optional):
        return types.Optional(strip_field_names(numba_type.type))
    return numba_type
