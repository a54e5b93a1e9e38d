"""The primitive operations on sequences: construction, indexing, iteration, boxing and unboxing."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.errors import TypingError
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing import Context, Signature
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    bound_function,
    infer_getattr,
    infer_global,
)
from numba.extending import NativeValue, box, intrinsic, lower_builtin, lower_cast, unbox

from .block_pool import WORD
from .numba_compat.accessors import get_struct_value
from .sequence_emitter import LENGTH, SequenceEmitter, Typed
from .sequence_types import (
    ListType,
    SequenceIteratorType,
    SequenceType,
    ViewType,
    can_hold,
    get_python_type,
    make_sequence_type,
    unify_items,
)
from .type_inference import CodeGenerator, TypedIntrinsic, widen_type

type Emit = Callable[..., ir.Value | None]
"""Takes a `SequenceEmitter` and each argument as a `Typed`, and returns a new reference or None."""


def make_code_generator(emit: Emit) -> CodeGenerator:
    """Adapt `emit` to the signature that Numba calls."""

    def generate_code(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        result = emit(SequenceEmitter(context, builder), *map(Typed, args, signature.args, strict=True))
        return context.get_dummy_value() if result is None else result

    return generate_code


def lower(operation: object, *argument_types: object) -> Callable[[Emit], Emit]:
    """Register the decorated function as the implementation of `operation` for `argument_types`."""

    def register(emit: Emit) -> Emit:
        lower_builtin(operation, *argument_types)(make_code_generator(emit))
        return emit

    return register


def _type_concatenation(context: Context, parts: types.BaseTuple, python_type: type) -> TypedIntrinsic:
    # Numba's cast from an optional value raises `TypeError` for None.
    parts = types.Tuple([part.type if isinstance(part, types.Optional) else part for part in parts])
    if not all(map(get_python_type, parts)) or (dtype := unify_items(context, [*parts])) is None:
        raise TypingError(
            f"the items of a {python_type.__name__} must have one type, unlike those of {parts}"
        )
    result_type = make_sequence_type(dtype, python_type)
    if python_type is tuple and [*parts] == [result_type]:
        return result_type(parts), make_code_generator(
            lambda emitter, parts: emitter.retain(*emitter.unpack_tuple(parts))
        )
    return result_type(parts), make_code_generator(
        lambda emitter, parts: emitter.concatenate(emitter.unpack_tuple(parts), result_type)
    )


@intrinsic
def build_tuple(context: Context, parts: types.BaseTuple) -> TypedIntrinsic:
    """Concatenate a fixed number of sequences and tuples into a tuple."""
    return _type_concatenation(context, parts, tuple)


@intrinsic
def build_list(context: Context, parts: types.BaseTuple) -> TypedIntrinsic:
    """Concatenate a fixed number of sequences and tuples into a list."""
    return _type_concatenation(context, parts, list)


@intrinsic
def build_empty_list(_: Context, example: types.Type) -> TypedIntrinsic:
    """Create a list for items like `example`, or like the items of `example` if it is a sequence."""
    result_type = ListType(example.dtype if isinstance(example, SequenceType) else widen_type(example))
    return result_type(example), make_code_generator(
        lambda emitter, _: emitter.allocate(result_type, WORD(0)).value
    )


@intrinsic
def new_list(_: Context) -> TypedIntrinsic:
    """Create a list whose item type is that of its first ``append``."""
    list_type = ListType(types.undefined)
    return list_type(), make_code_generator(lambda emitter: emitter.allocate(list_type, WORD(0)).value)


@intrinsic
def allocate_tuple(_: Context, example: types.Type, length: types.Integer) -> TypedIntrinsic:
    """Allocate a tuple for the item type of `example`. The caller must `initialize_item` at each index."""
    result_type = ViewType(widen_type(example.dtype))
    return result_type(example, types.int64), make_code_generator(
        lambda emitter, _, length: emitter.allocate(result_type, length.value).value
    )


@intrinsic
def initialize_item(_: Context, items: ViewType, index: types.Integer, item: types.Type) -> TypedIntrinsic:
    def emit(emitter: SequenceEmitter, items: Typed, index: Typed, item: Typed) -> None:
        value = Typed(emitter.convert(item, items.type.dtype), items.type.dtype)
        emitter.store(emitter.get_address(items, index.value), value)

    return types.none(items, types.int64, item), make_code_generator(emit)


@intrinsic
def get_view(_: Context, items: SequenceType, start: types.Integer, length: types.Integer) -> TypedIntrinsic:
    """Return a part of `items` without copying or checking it. The view of a list must be copied at once."""
    view_type = ViewType(items.dtype)

    def emit(emitter: SequenceEmitter, items: Typed, start: Typed, length: Typed) -> ir.Value:
        block = emitter.builder.extract_value(items.value, 0)
        view = emitter.make_view(view_type, block, emitter.get_address(items, start.value), length.value)
        return emitter.retain(Typed(view, view_type))

    return view_type(items, types.int64, types.int64), make_code_generator(emit)


@intrinsic
def remove_last(_: Context, items: ListType) -> TypedIntrinsic:
    """Remove the last item of a list that is not empty."""

    def emit(emitter: SequenceEmitter, items: Typed) -> None:
        length = emitter.builder.sub(emitter.get_length(items), WORD(1))
        emitter.release(emitter.get_item(items, length))
        emitter.builder.store(length, emitter.get_header_field(items, LENGTH))

    return types.none(items), make_code_generator(emit)


def type_replacement(items: ViewType, item: types.Type) -> TypedIntrinsic:
    """Implement `primitives.replaced` for a tuple of any length."""
    if not can_hold(items.dtype, item):
        raise TypingError(f"a tuple of {items.dtype} cannot hold {item}; give all its items one type")

    def emit(emitter: SequenceEmitter, items: Typed, index: Typed, item: Typed) -> ir.Value:
        emitter.raise_if(
            emitter.builder.icmp_unsigned(">=", index.value, emitter.get_length(items)),
            IndexError,
            "the index of replaced() is out of range",
        )
        result = Typed(emitter.concatenate([items], items.type), items.type)
        _lower_setitem(emitter, result, index, item)
        return result.value

    return items(items, types.int64, types.unliteral(item)), make_code_generator(emit)


def _is_index(index: types.Type) -> bool:
    return can_hold(types.int64, index)


def refine_list(items: ListType, item: types.Type) -> ListType:
    """Return the type of `items` once it holds `item`.

    Raises:
        TypingError: If storing `item` would change its value.
    """
    if items.dtype == types.undefined:
        return ListType(widen_type(item))
    if not can_hold(items.dtype, item):
        raise TypingError(f"a list of {items.dtype} cannot hold {item}; give all its items one type")
    return items


@infer_global(len)
@infer_global(bool)
@infer_global(operator.truth)
@infer_global(operator.not_)
class _SizeTemplate(AbstractTemplate):
    def generic(self, args: Sequence[types.Type], _: Mapping[str, types.Type]) -> Signature | None:
        if len(args) != 1 or not isinstance(args[0], SequenceType):
            return None
        return (types.int64 if self.key is len else types.boolean)(*args)


@infer_global(operator.getitem)
class _GetItemTemplate(AbstractTemplate):
    def generic(self, args: Sequence[types.Type], _: Mapping[str, types.Type]) -> Signature | None:
        items, index = args
        if isinstance(items, SequenceType) and _is_index(index) and items.dtype != types.undefined:
            return items.dtype(items, types.int64)
        return None


@infer_global(operator.setitem)
class _SetItemTemplate(AbstractTemplate):
    def generic(self, args: Sequence[types.Type], _: Mapping[str, types.Type]) -> Signature | None:
        items, index, item = args
        if isinstance(items, ListType) and _is_index(index) and refine_list(items, item) == items:
            return types.none(items, types.int64, types.unliteral(item))
        return None


@infer_getattr
class _ListAttributeTemplate(AttributeTemplate):
    key = ListType

    @bound_function("arena.list.append")
    def resolve_append(
        self, items: ListType, args: Sequence[types.Type], _: Mapping[str, types.Type]
    ) -> Signature:
        return types.none(types.unliteral(args[0])).replace(recvr=refine_list(items, args[0]))

    @bound_function("arena.list.extend")
    def resolve_extend(
        self, items: ListType, args: Sequence[types.Type], _: Mapping[str, types.Type]
    ) -> Signature | None:
        """The rewriter converts the argument of ``extend`` to a sequence or a tuple."""
        if not get_python_type(args[0]) or (dtype := unify_items(self.context, args)) is None:
            return None
        return types.none(*args).replace(recvr=refine_list(items, dtype))


@lower("arena.list.extend", ListType, types.Any)
def _lower_extend(emitter: SequenceEmitter, items: Typed, values: Typed) -> None:
    if isinstance(values.type, types.BaseTuple):
        for value in emitter.unpack_tuple(values):
            emitter.append(items, value)
    elif values.type.dtype != types.undefined:
        with emitter.iterate(values) as value:
            emitter.append(items, value)


lower("arena.list.append", ListType, types.Any)(SequenceEmitter.append)
lower(len, SequenceType)(SequenceEmitter.get_length)


@lower(bool, SequenceType)
@lower(operator.truth, SequenceType)
def _lower_truth(emitter: SequenceEmitter, items: Typed) -> ir.Value:
    return emitter.builder.icmp_signed("!=", emitter.get_length(items), WORD(0))


@lower(operator.not_, SequenceType)
def _lower_not(emitter: SequenceEmitter, items: Typed) -> ir.Value:
    return emitter.builder.icmp_signed("==", emitter.get_length(items), WORD(0))


@lower(operator.getitem, SequenceType, types.Integer)
def _lower_getitem(emitter: SequenceEmitter, items: Typed, index: Typed) -> ir.Value:
    return emitter.retain(emitter.get_item(items, emitter.check_index(items, index.value)))


@lower(operator.setitem, ListType, types.Integer, types.Any)
def _lower_setitem(emitter: SequenceEmitter, items: Typed, index: Typed, item: Typed) -> None:
    dtype = items.type.dtype
    address = emitter.get_address(items, emitter.check_index(items, index.value))
    old_item = Typed(emitter.load(address, dtype), dtype)
    emitter.store(address, Typed(emitter.convert(item, dtype), dtype))
    emitter.release(old_item)


@lower("getiter", SequenceType)
def emit_iterator(emitter: SequenceEmitter, items: Typed) -> ir.Value:
    iterator = emitter.context.make_helper(emitter.builder, items.type.iterator_type)
    iterator.sequence = emitter.retain(items)
    iterator.index = cgutils.alloca_once_value(emitter.builder, WORD(0))
    return get_struct_value(iterator)


@lower_builtin("iternext", SequenceIteratorType)
@iternext_impl(RefType.BORROWED)
def _lower_next(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value], result: Any
) -> None:
    emitter, iterator = (
        SequenceEmitter(context, builder),
        context.make_helper(builder, *signature.args, *args),
    )
    items, index = Typed(iterator.sequence, signature.args[0].sequence), builder.load(iterator.index)
    has_next = builder.icmp_signed("<", index, emitter.get_length(items))
    result.set_valid(has_next)
    with builder.if_then(has_next):
        result.yield_(emitter.get_item(items, index).value)
        builder.store(builder.add(index, WORD(1)), iterator.index)


@lower_cast(ListType, ListType)
def _cast_empty_list(
    context: BaseContext, builder: ir.IRBuilder, source: ListType, target: ListType, value: ir.Value
) -> ir.Value:
    emitter = SequenceEmitter(context, builder)
    emitter.raise_if(
        _lower_truth(emitter, Typed(value, source)),
        TypeError,
        "the item type of a list is unknown; add its first item in the function that creates it",
    )
    return value


@unbox(ViewType)
def _unbox_tuple(view_type: ViewType, python_tuple: ir.Value, unboxer: Any) -> NativeValue:
    builder, python_api = unboxer.builder, unboxer.pyapi
    emitter = _UnboxingEmitter(unboxer.context, builder)
    length = python_api.tuple_size(python_tuple)
    is_error = cgutils.alloca_once_value(builder, builder.icmp_signed("<", length, WORD(0)))
    items = emitter.allocate(view_type, builder.select(builder.load(is_error), WORD(0), length))
    function_type = ir.FunctionType(python_api.pyobj, [python_api.pyobj, WORD])
    get_item = cgutils.get_or_insert_function(builder.module, function_type, "PyTuple_GetItem")
    with cgutils.for_range(builder, length) as loop:
        item = unboxer.unbox(view_type.dtype, builder.call(get_item, [python_tuple, loop.index]))
        builder.store(builder.or_(builder.load(is_error), item.is_error), is_error)
        emitter.store(emitter.get_address(items, loop.index), Typed(item.value, view_type.dtype))
    return NativeValue(items.value, is_error=builder.load(is_error))


class _UnboxingEmitter(SequenceEmitter):
    """Emits into the wrapper that Python calls, which has another calling convention."""

    def raise_if(self, condition: ir.Value, error_class: type[Exception], message: str) -> None:
        python_api = self.context.get_python_api(self.builder)
        with cgutils.if_unlikely(self.builder, condition):
            python_api.err_set_string(f"PyExc_{error_class.__name__}", message)
            self.builder.ret(python_api.get_null_object())


@box(ViewType)
@box(ListType)
def _box_sequence(sequence_type: SequenceType, value: ir.Value, boxer: Any) -> ir.Value:
    python_api, items = boxer.pyapi, Typed(value, sequence_type)
    emitter = SequenceEmitter(boxer.context, boxer.builder)
    python_list = python_api.list_new(emitter.get_length(items))
    if sequence_type.dtype != types.undefined:
        with cgutils.for_range(boxer.builder, emitter.get_length(items)) as loop:
            item = emitter.get_item(items, loop.index)
            python_api.list_setitem(python_list, loop.index, boxer.box(item.type, emitter.retain(item)))
    emitter.release(items)
    if sequence_type.python_type is list:
        return python_list
    python_tuple = python_api.sequence_tuple(python_list)
    python_api.decref(python_list)
    return python_tuple
