"""Infers the dtype that NumPy would give each variable of a function, where Numba widens it to 64 bits."""

import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numba import types
from numba.core import ir as numba_ir

from .checked_integers import COMPARISONS

_ACCESS_OPERATIONS = {"getitem", "static_getitem", "getiter", "iternext", "pair_first", "exhaust_iter"}
_BITWISE_OPERATORS = {operator.and_, operator.or_, operator.xor, operator.invert}
_ARITHMETIC_OPERATORS = _BITWISE_OPERATORS | {
    operator.add,
    operator.sub,
    operator.mul,
    operator.pow,
    operator.neg,
    operator.abs,
    operator.mod,
    operator.floordiv,
    operator.lshift,
    operator.rshift,
}
_BOOL, _WIDE = np.dtype(np.bool_), np.dtype(np.float64)
"""`_WIDE` stands for every dtype that is not a narrow int or a bool, since promotion keeps it."""


class Call(NamedTuple):
    """An operator or a function call. An assignment of one variable to another is a call of `int`."""

    function: object
    operands: list[numba_ir.Var]


class DtypeInference:
    """Follows the values that come from an array in one function. Any other scalar is taken as Python's."""

    def __init__(
        self,
        assignments: Sequence[tuple[numba_ir.Assign, Call | None]],
        get_type: Callable[[numba_ir.Var], types.Type],
    ) -> None:
        self._get_type = get_type
        self._dtypes: dict[str, np.dtype] = {}
        previous = None
        while self._dtypes != previous:
            previous = self._dtypes.copy()
            for assignment, call in assignments:
                if (dtype := self._infer_dtype(assignment, call)) is not None:
                    name = assignment.target.name
                    self._dtypes[name] = np.promote_types(self._dtypes.get(name, dtype), dtype)

    def is_numpy_value(self, variable: numba_ir.Var) -> bool:
        return variable.name in self._dtypes

    def find_narrow_dtype(self, call: Call) -> np.dtype | None:
        """Return the dtype of the result of `call`, if it is arithmetic that NumPy does in under 64 bits."""
        dtype = self._promote_operands(call) if call.function in _ARITHMETIC_OPERATORS else None
        return dtype if dtype is not None and dtype.itemsize < 8 else None

    def _infer_dtype(self, assignment: numba_ir.Assign, call: Call | None) -> np.dtype | None:
        value, target_type = assignment.value, self._get_type(assignment.target)
        if isinstance(value, numba_ir.Var):
            return self._dtypes.get(value.name)
        if call and call.function in _ARITHMETIC_OPERATORS:
            return self._promote_operands(call)
        if call and call.function in COMPARISONS:
            return _BOOL if any(map(self.is_numpy_value, call.operands)) else None
        if isinstance(target_type, types.Array):
            return _convert_type(target_type)
        operation = getattr(value, "op", None)
        if operation in _ACCESS_OPERATIONS:
            is_numpy = self.is_numpy_value(value.value)
        elif call and call.function in (enumerate, zip):
            is_numpy = any(map(self.is_numpy_value, call.operands))
        else:
            is_numpy = operation == "call" and _returns_numpy_value(self._get_type(value.func))
        return _convert_type(target_type) if is_numpy else None

    def _promote_operands(self, call: Call) -> np.dtype | None:
        dtypes = [self._dtypes[each.name] for each in call.operands if self.is_numpy_value(each)]
        if not dtypes:
            return None
        python_types = [self._get_type(each) for each in call.operands if not self.is_numpy_value(each)]
        dtype = np.result_type(*dtypes)
        # A Python int takes the dtype of the other operand, unless that is a bool.
        weak_types = types.Boolean if dtype == _BOOL else types.Boolean | types.Integer
        return dtype if all(isinstance(each, weak_types) for each in python_types) else _WIDE


def _returns_numpy_value(function_type: types.Type) -> bool:
    if isinstance(function_type, types.BoundFunction):
        is_conversion = any(name in str(function_type.typing_key) for name in ("item", "tolist"))
        return isinstance(function_type.this, types.Array) and not is_conversion
    module_name = getattr(getattr(function_type, "typing_key", None), "__module__", None)
    return isinstance(function_type, types.NumberClass) or str(module_name).startswith("numpy")


def _convert_type(value_type: types.Type) -> np.dtype:
    item_type = value_type.dtype if isinstance(value_type, types.Array) else value_type
    if isinstance(item_type, types.Boolean):
        return _BOOL
    return (
        np.dtype(item_type.name)
        if isinstance(item_type, types.Integer) and item_type.bitwidth < 64
        else _WIDE
    )
