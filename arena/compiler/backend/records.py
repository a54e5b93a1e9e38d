"""Operations on states: replacing a field of a named tuple or a frozen dataclass, and flattening."""

from collections.abc import Sequence

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.typing import Context
from numba.extending import intrinsic

from ...core.state_hash import MAX_WHOLE_FLOAT, NONE_WORD
from .block_pool import WORD
from .sequence_emitter import SequenceEmitter, Typed
from .sequence_types import ListType, SequenceType, can_hold, get_python_type
from .sequences import make_code_generator
from .type_inference import TypedIntrinsic, widen_type


@intrinsic(prefer_literal=True)
def replace_field(
    _: Context, record: types.Type, name: types.Type, value: types.Type
) -> TypedIntrinsic | None:
    """Return ``record._replace(**{name: value})``."""
    if not isinstance(record, types.BaseNamedTuple) or not isinstance(name, types.StringLiteral):
        return None
    if name.literal_value not in record.fields:
        raise TypingError(f"{record.instance_class.__name__} has no field {name.literal_value}")
    index, field_types = record.fields.index(name.literal_value), [*record]
    is_optional = isinstance(value, types.Optional)
    if is_optional or get_python_type(value) or not can_hold(field_types[index], value):
        field_types[index] = widen_type(value)
    result_type = types.BaseTuple.from_types(field_types, record.instance_class)

    def emit(emitter: SequenceEmitter, record: Typed, _: Typed, value: Typed) -> ir.Value:
        fields = emitter.unpack_tuple(record)
        fields[index] = value
        values = [emitter.convert(*pair) for pair in zip(fields, result_type, strict=True)]
        return emitter.context.make_tuple(emitter.builder, result_type, values)

    return result_type(record, name, value), make_code_generator(emit)


def emit_float_encoding(builder: ir.IRBuilder, number: ir.Value) -> ir.Value:
    """Emit the word that `flatten_state` gives the double `number`."""
    is_small = builder.and_(
        builder.fcmp_ordered("<", number, number.type(MAX_WHOLE_FLOAT)),
        builder.fcmp_ordered(">", number, number.type(-MAX_WHOLE_FLOAT)),
    )
    whole = builder.fptosi(builder.select(is_small, number, number.type(0)), WORD)
    is_whole = builder.fcmp_ordered("==", builder.sitofp(whole, number.type), number)
    return builder.select(is_whole, whole, builder.bitcast(number, WORD))


def emit_float_decoding(builder: ir.IRBuilder, word: ir.Value) -> ir.Value:
    """Invert `emit_float_encoding`."""
    is_whole = builder.icmp_unsigned("<", builder.add(word, WORD(MAX_WHOLE_FLOAT)), WORD(2 * MAX_WHOLE_FLOAT))
    double = ir.DoubleType()
    return builder.select(is_whole, builder.sitofp(word, double), builder.bitcast(word, double))


def type_flattening(state: types.Type) -> TypedIntrinsic:
    """Implement `flatten_state` for a state whose word count is known only at run time."""
    words_type = ListType(types.int64)

    def emit(emitter: SequenceEmitter, state: Typed) -> ir.Value:
        words = emitter.allocate(words_type, WORD(0))
        _append_words(emitter, words, state, is_nested=False)
        return words.value

    return words_type(state), make_code_generator(emit)


def _append_words(emitter: SequenceEmitter, words: Typed, item: Typed, is_nested: bool = True) -> None:
    context, builder = emitter.context, emitter.builder

    def append_word(word: ir.Value) -> None:
        emitter.append(words, Typed(word, types.int64))

    if isinstance(item.type, types.Optional):
        has_value, value = emitter.unpack_optional(item)
        with builder.if_else(has_value) as (if_value, if_none):
            with if_value:
                _append_words(emitter, words, value, is_nested)
            with if_none:
                append_word(WORD(NONE_WORD))
    elif item.type == types.none:
        append_word(WORD(NONE_WORD))
    elif isinstance(item.type, types.Float):
        append_word(emit_float_encoding(builder, context.cast(builder, *item, types.float64)))
    elif isinstance(item.type, types.Array):
        _append_array(emitter, words, item)
    elif get_python_type(item.type):
        if isinstance(item.type, SequenceType):
            with emitter.iterate(item) as each:
                _append_words(emitter, words, each)
        else:
            for each in emitter.unpack_tuple(item):
                _append_words(emitter, words, each)
        if is_nested:
            append_word(emitter.get_length(item))
    else:
        append_word(context.cast(builder, *item, types.int64))


def _append_array(emitter: SequenceEmitter, words: Typed, item: Typed) -> None:
    context, builder = emitter.context, emitter.builder
    array = context.make_array(item.type)(context, builder, item.value)
    shape: Sequence[ir.Value] = cgutils.unpack_tuple(builder, array.shape)
    with cgutils.loop_nest(builder, shape, WORD) as indices:
        address = cgutils.get_item_pointer(context, builder, item.type, array, indices)
        value = context.unpack_value(builder, item.type.dtype, address)
        _append_words(emitter, words, Typed(value, item.type.dtype))
    for length in shape:
        emitter.append(words, Typed(length, types.int64))


def type_unflattening(template: types.Type, rows: types.Array) -> TypedIntrinsic:
    """Implement `unflatten_state` for a state whose sequences have the lengths of those of `template`."""

    def emit(emitter: SequenceEmitter, template: Typed, rows: Typed, index: Typed) -> ir.Value:
        builder = emitter.builder
        array = emitter.context.make_array(rows.type)(emitter.context, builder, rows.value)
        row = builder.gep(array.data, [builder.mul(index.value, builder.extract_value(array.shape, 1))])
        return _read_value(emitter, cgutils.alloca_once_value(builder, row), template, is_nested=False)

    return template(template, rows, types.int64), make_code_generator(emit)


def _read_value(
    emitter: SequenceEmitter, cursor: ir.Value, template: Typed, is_nested: bool = True
) -> ir.Value:
    context, builder = emitter.context, emitter.builder

    def read_word() -> ir.Value:
        address = builder.load(cursor)
        builder.store(builder.gep(address, [WORD(1)]), cursor)
        return builder.load(address)

    if isinstance(template.type, types.Float):
        return emit_float_decoding(builder, read_word())
    if isinstance(template.type, types.Optional):
        raise TypingError("a state whose field may be None cannot be packed")
    if not get_python_type(template.type):
        return context.cast(builder, read_word(), types.int64, template.type)
    length = emitter.get_length(template)
    if isinstance(template.type, SequenceType):
        items = emitter.allocate(template.type, length)
        with cgutils.for_range(builder, length) as loop:
            item = _read_value(emitter, cursor, emitter.get_item(template, loop.index))
            emitter.store(emitter.get_address(items, loop.index), Typed(item, template.type.dtype))
        value = items.value
    else:
        fields = [_read_value(emitter, cursor, field) for field in emitter.unpack_tuple(template)]
        value = context.make_tuple(builder, template.type, fields)
    if is_nested:
        message = "a tuple in the state changed its length, unlike in every sampled playout"
        emitter.raise_if(builder.icmp_signed("!=", read_word(), length), ValueError, message)
    return value
