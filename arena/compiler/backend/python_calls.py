"""Calls a function of the standard library from compiled code, which holds the GIL."""

from collections.abc import Sequence

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext


def emit_python_call(
    context: BaseContext,
    builder: ir.IRBuilder,
    qualified_name: str,
    args: Sequence[ir.Value],
    result_type: types.Type,
) -> ir.Value:
    """Emit a call of ``module.function``, whose `args` and result are each an int64 or a float64."""
    python_api = context.get_python_api(builder)
    function = _emit_import(context, builder, qualified_name)
    boxed_args = [
        python_api.float_from_double(each)
        if each.type == ir.DoubleType()
        else python_api.long_from_longlong(each)
        for each in args
    ]
    boxed_result = python_api.call_function_objargs(function, boxed_args)
    for each in boxed_args:
        python_api.decref(each)
    _propagate_if_null(context, builder, boxed_result)
    unbox = python_api.float_as_double if result_type == types.float64 else python_api.long_as_longlong
    result = unbox(boxed_result)
    python_api.decref(boxed_result)
    return result


def _emit_import(context: BaseContext, builder: ir.IRBuilder, qualified_name: str) -> ir.Value:
    """Emit the lookup of a function, which a global variable keeps after the first call."""
    python_api, symbol = context.get_python_api(builder), f"arena_import_{qualified_name}"
    if symbol not in builder.module.globals:
        variable = ir.GlobalVariable(builder.module, python_api.pyobj, symbol)
        variable.linkage, variable.initializer = "internal", python_api.get_null_object()
    variable = builder.module.globals[symbol]
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(variable))):
        module_name, _, name = qualified_name.rpartition(".")
        module = python_api.import_module(context.insert_const_string(builder.module, module_name))
        _propagate_if_null(context, builder, module)
        function = python_api.object_getattr_string(module, name)
        python_api.decref(module)
        _propagate_if_null(context, builder, function)
        builder.store(function, variable)
    return builder.load(variable)


def _propagate_if_null(context: BaseContext, builder: ir.IRBuilder, python_object: ir.Value) -> None:
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, python_object)):
        context.call_conv.return_exc(builder)
