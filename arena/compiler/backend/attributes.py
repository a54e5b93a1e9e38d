"""Typing and lowering of the attributes of an `ObjectType`: fields, constants, properties and methods."""

from collections.abc import Mapping, Sequence
from functools import cache
from inspect import getattr_static, isgeneratorfunction
from types import FunctionType
from typing import Any, Literal, NamedTuple, cast

from llvmlite import ir
from numba import types
from numba.core.base import BaseContext
from numba.core.errors import TypingError
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing import Signature
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import lower_builtin, lower_getattr_generic, lower_setattr_generic

from ...core.game import Game
from ...core.rng import to_bounded_int
from .cache_key import unwrap_function
from .constants import Constant, emit_constant, wrap_constant
from .dispatchers import get_dispatcher
from .linking import LinkedFunction
from .object_layout import OPTIONAL_INT, ObjectType, emit_load, emit_store
from .plain_style import is_plain_style
from .rewriting import format_super_prefix
from .sequence_emitter import SequenceEmitter, Typed
from .sequence_types import can_hold, is_fixed_size
from .type_inference import canonicalize, widen_type


class _Attribute(NamedTuple):
    kind: Literal["field", "constant", "property", "method", "function"]
    target: Any
    """The `Field` of a field, the value of a constant, and otherwise the dispatcher type."""


@cache
def _find_attribute(owner: ObjectType, name: str) -> _Attribute:
    if name in owner.fields:
        return _Attribute("field", owner.fields[name])
    value = owner.functions.get(name) or _get_class_attribute(owner.cls, name)
    if isinstance(value, property):
        getter = cast(FunctionType, unwrap_function(value.fget))
        return _Attribute("property", _get_callable_type(getter))
    function = unwrap_function(value)
    if not isinstance(function, FunctionType | LinkedFunction):
        is_plain = is_plain_style(owner.cls.__module__)
        return _Attribute("constant", wrap_constant(value) if is_plain else canonicalize(value))
    takes_self = name not in owner.functions and not isinstance(value, staticmethod)
    if function is Game.random_action and owner.state_type is not None:
        return _Attribute(
            "method", _get_callable_type(cast(FunctionType, _select_random_action), rewrite=True)
        )
    # Numba never releases the arguments of a generator, such as the default `Game.chances`.
    has_references = owner.state_type is not None and not is_fixed_size(owner.state_type)
    callable_type = _get_callable_type(function, rewrite=has_references and isgeneratorfunction(function))
    return _Attribute("method" if takes_self else "function", callable_type)


def _get_class_attribute(cls: type, name: str) -> object:
    """Return the attribute `name`, which may have the prefix of a ``super()`` call, or None."""
    for index, owner in enumerate(cls.__mro__, 1):
        if (suffix := name.removeprefix(format_super_prefix(owner))) != name:
            return next((vars(base)[suffix] for base in cls.__mro__[index:] if suffix in vars(base)), None)
    return getattr_static(cls, name, None)


def _select_random_action[State](game: Game[State], state: State, bits: int) -> int:
    """`Game.random_action` with one call of `actions`, for a game that builds a list in any case."""
    actions = list(game.actions(state))
    if not actions:
        raise ValueError("a game that is not over has no legal action")
    return actions[to_bounded_int(bits, len(actions))]


def _get_callable_type(function: FunctionType | LinkedFunction, rewrite: bool = False) -> types.Callable:
    if isinstance(function, LinkedFunction):
        return function.type
    return types.Dispatcher(get_dispatcher(function, rewrite=rewrite))


def _get_parameter_types(argument_types: Sequence[types.Type]) -> tuple[types.Type, ...]:
    """Give each state that is passed to a game's method the game's state type, so it is compiled once."""
    state_type = getattr(argument_types[0], "state_type", None)
    if not isinstance(state_type, types.BaseNamedTuple):
        return tuple(argument_types)
    return tuple(
        state_type if isinstance(each, types.BaseNamedTuple) and can_hold(state_type, each) else each
        for each in argument_types
    )


def _get_result_type(owner: ObjectType, name: str, return_type: types.Type) -> types.Type:
    state_type = owner.state_type
    if state_type is None or name not in ("play", "initial"):
        return widen_type(return_type)
    if can_hold(state_type, return_type):
        return state_type
    subject, expected, actual = "a state", state_type, return_type
    if (fields := getattr(state_type, "fields", ())) and fields == getattr(return_type, "fields", ()):
        field, expected, actual = next(
            each for each in zip(fields, state_type, return_type, strict=True) if not can_hold(*each[1:])
        )
        subject = f"the field {field}"
    raise TypingError(
        f"{name} returns {subject} as {actual}, but it is {expected} in the sampled states; "
        "give it one type, or annotate a field that may be None, as in `int | None`"
    )


def emit_call(
    context: BaseContext,
    builder: ir.IRBuilder,
    function_type: types.Dispatcher,
    argument_types: Sequence[types.Type],
    args: Sequence[ir.Value],
    result_type: types.Type | None = None,
) -> ir.Value:
    emitter, parameter_types = SequenceEmitter(context, builder), _get_parameter_types(argument_types)
    signature = context.typing_context.resolve_function_type(function_type, parameter_types, {})
    implementation = context.get_function(function_type, signature)
    context.add_linking_libs(getattr(implementation, "libs", ()))
    values, temporaries = list(args), []
    for index, (source, target) in enumerate(zip(argument_types, parameter_types, strict=True)):
        if source != target:
            values[index] = emitter.convert(Typed(args[index], source), target)
            temporaries.append(Typed(values[index], target))
    result = Typed(implementation(builder, values), signature.return_type)
    result_type = widen_type(result.type) if result_type is None else result_type
    value = result.value
    if result.type != result_type:
        value = emitter.convert(result, result_type)
        temporaries.append(result)
    for temporary in temporaries:
        emitter.release(temporary)
    return value


@cache
def _get_method_template(name: str) -> type:
    @lower_builtin((ObjectType, name), ObjectType, types.VarArg(types.Any))
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        method_type = _find_attribute(signature.args[0], name).target
        return emit_call(context, builder, method_type, signature.args, args, signature.return_type)

    class MethodTemplate(AbstractTemplate):
        key = (ObjectType, name)

        def generic(self, args: Sequence[types.Type], keywords: Mapping[str, types.Type]) -> Signature:
            method_type = _find_attribute(self.this, name).target
            argument_types = (self.this, *map(types.unliteral, args))
            parameter_types = _get_parameter_types(argument_types)
            signature = self.context.resolve_function_type(method_type, parameter_types, keywords)
            if parameter_types != argument_types:
                signature = signature.replace(args=(*argument_types, *signature.args[len(argument_types) :]))
            result_type = _get_result_type(self.this, name, signature.return_type)
            return signature.replace(return_type=result_type).as_method()

    return MethodTemplate


@infer_getattr
class _ObjectAttributeTemplate(AttributeTemplate):
    key = ObjectType

    def generic_resolve(self, owner: ObjectType, name: str) -> types.Type | None:
        kind, target = _find_attribute(owner, name)
        match kind:
            case "field":
                return target.type
            case "property":
                return widen_type(self.context.resolve_function_type(target, (owner,), {}).return_type)
            case "method":
                return types.BoundFunction(_get_method_template(name), owner)
            case "function":
                return target
        return None if target is None else self.context.resolve_value_type(target)


@lower_getattr_generic(ObjectType)
def _lower_getattr(
    context: BaseContext, builder: ir.IRBuilder, owner: ObjectType, pointer: ir.Value, name: str
) -> ir.Value:
    kind, target = _find_attribute(owner, name)
    match kind:
        case "field":
            return emit_load(context, builder, pointer, target)[0]
        case "property":
            return emit_call(context, builder, target, (owner,), (pointer,))
        case "function":
            return context.get_dummy_value()
    if isinstance(target, Constant):
        return emit_constant(context, builder, target)
    constant_type = context.typing_context.resolve_value_type(target)
    constant = context.get_constant_generic(builder, constant_type, target)
    return impl_ret_borrowed(context, builder, constant_type, constant)


@lower_setattr_generic(ObjectType)
def _lower_setattr(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value], name: str
) -> None:
    owner, value_type = signature.args
    field = owner.fields[name]
    if not isinstance(field.type, types.Number | types.Boolean) and field.type != OPTIONAL_INT:
        raise TypeError(f"compiled code can assign only scalar attributes, but {name} has type {field.type}")
    emit_store(context, builder, args[0], field, context.cast(builder, args[1], value_type, field.type))
