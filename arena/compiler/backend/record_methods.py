"""Typing and lowering of the methods and properties of named tuples and frozen dataclasses."""

from collections.abc import Mapping, Sequence
from functools import cache
from inspect import getattr_static
from types import FunctionType
from typing import cast

from llvmlite import ir
from numba import types
from numba.core.base import BaseContext
from numba.core.typing import Signature
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import lower_builtin, lower_getattr

from .attributes import emit_call
from .dispatchers import get_dispatcher
from .type_inference import widen_type


def _get_member(record: types.BaseNamedTuple, name: str) -> object:
    return getattr_static(getattr(record.instance_class, "_dataclass", record.instance_class), name, None)


def _get_function_type(record: types.BaseNamedTuple, name: str) -> types.Dispatcher:
    member = _get_member(record, name)
    function = member.fget if isinstance(member, property) else member
    return types.Dispatcher(get_dispatcher(cast(FunctionType, function)))


@cache
def _get_method_template(name: str) -> type:
    @lower_builtin((types.BaseNamedTuple, name), types.BaseNamedTuple, types.VarArg(types.Any))
    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, args: Sequence[ir.Value]
    ) -> ir.Value:
        return emit_call(context, builder, _get_function_type(signature.args[0], name), signature.args, args)

    class MethodTemplate(AbstractTemplate):
        key = (types.BaseNamedTuple, name)

        def generic(self, args: Sequence[types.Type], keywords: Mapping[str, types.Type]) -> Signature:
            argument_types = (self.this, *map(types.unliteral, args))
            function_type = _get_function_type(self.this, name)
            signature = self.context.resolve_function_type(function_type, argument_types, keywords)
            return signature.replace(return_type=widen_type(signature.return_type)).as_method()

    return MethodTemplate


@cache
def _register_property(name: str) -> None:
    """Lower the attribute `name`, which is a property of one class and may be a field of another."""

    @lower_getattr(types.BaseNamedTuple, name)
    def emit(
        context: BaseContext, builder: ir.IRBuilder, record: types.BaseNamedTuple, value: ir.Value
    ) -> ir.Value:
        if name not in record.fields:
            return emit_call(context, builder, _get_function_type(record, name), (record,), (value,))
        index = record.fields.index(name)
        field = builder.extract_value(value, index)
        context.nrt.incref(builder, record[index], field)
        return field


@infer_getattr
class _RecordAttributeTemplate(AttributeTemplate):
    key = types.BaseNamedTuple

    def generic_resolve(self, record: types.BaseNamedTuple, name: str) -> types.Type | None:
        member = None if name in record.fields or name.startswith("__") else _get_member(record, name)
        if isinstance(member, FunctionType):
            return types.BoundFunction(_get_method_template(name), record)
        if isinstance(member, property):
            _register_property(name)
            signature = self.context.resolve_function_type(_get_function_type(record, name), (record,), {})
            return widen_type(signature.return_type)
        return None
