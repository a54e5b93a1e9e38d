"""Lowers a user's function so that it computes what Python would, or raises an exception with the line.

Arena's own functions are lowered by Numba, without these checks.
"""

import dis
import math
import operator
import random
from collections.abc import Iterator
from functools import cached_property
from types import CodeType

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core import ir as numba_ir
from numba.core.errors import UnsupportedError

from . import intrinsics
from .checked_integers import COMPARISONS, NO_OVERFLOW, CheckedInt, IntegerEmitter
from .checked_numbers import ERRORS_OF_INFINITE_RESULTS, NumberChecker
from .comparison import is_equal, is_unequal
from .error_locations import emit_location, emit_location_store
from .intrinsics import WORD
from .lowering import ConvertingLower
from .numba_compat.accessors import is_try_marker, is_try_statement, leave_try_block, list_saved_variables
from .numba_compat.pipeline import create_compiler_class
from .numpy_dtypes import Call, DtypeInference
from .python_calls import emit_python_call
from .sequence_emitter import Typed
from .sequence_methods import collect_items

_BITWISE_OPERATIONS = {int, operator.and_, operator.or_, operator.xor, operator.lshift, operator.rshift}
"""Their results may use bit 63 as a digit, so only a later operation reports their overflow."""
_MODULAR_OPERATIONS = _BITWISE_OPERATIONS - {operator.rshift} | {
    operator.add,
    operator.sub,
    operator.mul,
    operator.pow,
    operator.neg,
    operator.invert,
}
"""The low 64 bits of their results depend only on the low 64 bits of their operands."""
_OPERATIONS = _MODULAR_OPERATIONS | {operator.rshift, operator.abs, operator.mod, operator.floordiv}
_TRUNCATING_FUNCTIONS = {intrinsics.wrap, intrinsics.popcount, intrinsics.shift_right}
_MASKING_FUNCTIONS = _TRUNCATING_FUNCTIONS | {operator.and_, operator.mod}
_ZERO_TESTS = {bool, operator.not_, operator.truth, intrinsics.lowest_bit}
_FLOAT_CONVERSIONS = {int, round, math.floor, math.ceil, math.trunc}
_ITERATING_FUNCTIONS = {list, iter, enumerate, zip, collect_items}
_OPERATORS_BY_BUILTIN: dict[object, object] = {
    abs: operator.abs,
    pow: operator.pow,
    is_equal: operator.eq,
    is_unequal: operator.ne,
}


def _has_exception_handler(code: CodeType) -> bool:
    """Whether `code` has an ``except`` or ``finally`` clause. A comprehension also starts a try block."""
    return any(instruction.opname == "PUSH_EXC_INFO" for instruction in dis.get_instructions(code))


class _CheckedLower(ConvertingLower):
    # The only try blocks that compile are those of comprehensions, whose handlers Numba cannot execute.

    def pre_block(self, block: numba_ir.Block) -> None:
        super().pre_block(block)
        leave_try_block(self)

    def lower_call(self, result_type: types.Type, call: numba_ir.Expr) -> ir.Value:
        function = getattr(self.typeof(call.func.name), "typing_key", None)
        if is_try_marker(function):
            return self.context.get_dummy_value()
        if isinstance(getattr(function, "__self__", None), random.Random):  # Numba has its own generator.
            raise UnsupportedError("this function of random", loc=call.loc)
        return super().lower_call(result_type, call)

    def lower_inst(self, instruction: numba_ir.Inst) -> None:
        if is_try_statement(instruction) and _has_exception_handler(self.func_ir.func_id.code):
            # A handler would also catch the overflow errors that interpreted code does not raise.
            raise UnsupportedError("try statement", loc=instruction.loc)
        if self._reads_set_order(instruction):
            raise UnsupportedError("iteration over a set", loc=instruction.loc)
        if isinstance(instruction, numba_ir.Del):
            super().lower_inst(instruction)
            return
        builder = self.builder
        first_block, block_count = builder.block, len(builder.function.blocks)
        self._check_operands(instruction)
        super().lower_inst(instruction)
        blocks = [first_block, *builder.function.blocks[block_count:]]
        if isinstance(instruction, numba_ir.Return) or _is_yield(instruction):
            return
        for block in blocks:
            if isinstance(block.terminator, ir.Ret):
                with builder.goto_block(block):
                    emit_location_store(builder, self._emit_location())

    def lower_assign(self, target_type: types.Type, assignment: numba_ir.Assign) -> ir.Value:
        call, name = self._parse_call(assignment), assignment.target.name
        result = CheckedInt(None)
        if call and self._is_integer_operation(assignment, call):
            emitter = self._create_emitter()
            result = emitter.emit_operation(call.function, list(map(self._load_integer, call.operands)))
            if name not in self._tracked_names or not self._defers_overflow(name, call):
                result = CheckedInt(emitter.require_signed(result))
            value = self.context.cast(self.builder, result.word, types.int64, target_type)
        elif call and self._is_tracked_comparison(call):
            operands = map(self._load_integer, call.operands)
            value = self._create_emitter().emit_comparison(COMPARISONS[call.function], *operands)
            value = self.context.cast(self.builder, value, types.boolean, target_type)
        elif call and (number := self._emit_float_operation(call)) is not None:
            value = self.context.cast(self.builder, number, types.float64, target_type)
        else:
            value = super().lower_assign(target_type, assignment)
            if call and call.function is intrinsics.lowest_bit:
                value = self.builder.select(self.builder.icmp_signed("==", value, WORD(64)), WORD(-1), value)
        if call:
            self._check_result(call, Typed(value, target_type))
        if name in self._tracked_names:
            for field, pointer in zip(result[1:], self._overflow_slots[name], strict=True):
                self.builder.store(field, pointer)
        return value

    def _emit_location(self) -> ir.Value:
        name = self.func_ir.func_id.code.co_name
        return emit_location(self.context, self.builder, self.loc.filename, self.loc.line, name)

    def _create_emitter(self) -> IntegerEmitter:
        return IntegerEmitter(self.context, self.builder, self._emit_location())

    # Analysis.

    def _get_type(self, variable: numba_ir.Var) -> types.Type:
        variable_type = self.typeof(variable.name)
        return types.unliteral(
            variable_type.type if isinstance(variable_type, types.Optional) else variable_type
        )

    def _has_integer_operands(self, call: Call) -> bool:
        return all(isinstance(self._get_type(each), types.Integer | types.Boolean) for each in call.operands)

    def _parse_call(self, instruction: numba_ir.Inst) -> Call | None:
        if not isinstance(instruction, numba_ir.Assign):
            return None
        match value := instruction.value:
            case numba_ir.Var():
                is_word = self.typeof(value.name) == self.typeof(instruction.target.name) == types.int64
                return Call(int, [value]) if is_word else None
            case numba_ir.Expr(op="binop"):
                return Call(value.fn, [value.lhs, value.rhs])
            case numba_ir.Expr(op="inplace_binop"):
                return Call(value.immutable_fn, [value.lhs, value.rhs])
            case numba_ir.Expr(op="unary"):
                return Call(value.fn, [value.value])
            case numba_ir.Expr(op="call") if value.args and not value.kws and not value.vararg:
                if isinstance(function_type := self.typeof(value.func.name), types.Function):
                    function = function_type.typing_key
                    return Call(_OPERATORS_BY_BUILTIN.get(function, function), value.args)
        return None

    def _reads_set_order(self, instruction: numba_ir.Inst) -> bool:
        """Whether `instruction` depends on the order of one of Numba's sets, which is not Python's."""
        match expression := instruction.value if isinstance(instruction, numba_ir.Assign) else None:
            case numba_ir.Expr(op="getiter" | "exhaust_iter"):
                operands = [expression.value]
            case numba_ir.Expr(op="getattr") if expression.attr == "pop":
                operands = [expression.value]
            case _:
                call = self._parse_call(instruction)
                operands = call.operands if call and call.function in _ITERATING_FUNCTIONS else []
        return any(isinstance(self._get_type(operand), types.Set) for operand in operands)

    def _is_integer_operation(self, assignment: numba_ir.Assign, call: Call) -> bool:
        """Whether `call` yields a Python int. NumPy's unsigned scalars wrap in interpreted code too."""
        if call.function not in _OPERATIONS or not self._has_integer_operands(call):
            return False
        if isinstance(assignment.value, numba_ir.Var):
            return True
        return bool(types.unliteral(self.fndesc.calltypes[assignment.value].return_type) == types.int64)

    def _is_tracked_comparison(self, call: Call) -> bool:
        return (
            call.function in COMPARISONS
            and self._has_integer_operands(call)
            and any(operand.name in self._tracked_names for operand in call.operands)
        )

    def _iterate_calls(self) -> Iterator[tuple[numba_ir.Assign, Call]]:
        for block in self.blocks.values():
            for instruction in block.body:
                if call := self._parse_call(instruction):
                    yield instruction, call

    @cached_property
    def _dtypes(self) -> DtypeInference:
        assignments = (each for block in self.blocks.values() for each in block.find_insts(numba_ir.Assign))
        return DtypeInference([(each, self._parse_call(each)) for each in assignments], self._get_type)

    @cached_property
    def _masked_names(self) -> set[str]:
        """The variables whose values may reach a mask through modular operations."""
        names: set[str] = set()
        calls, previous_count = list(self._iterate_calls()), -1
        while len(names) != previous_count:
            previous_count = len(names)
            for assignment, (function, operands) in reversed(calls):
                is_masked = function in _MODULAR_OPERATIONS and assignment.target.name in names
                if is_masked or function in _MASKING_FUNCTIONS:
                    names.update(operand.name for operand in operands)
        return names

    def _defers_overflow(self, name: str, call: Call) -> bool:
        return name in self._masked_names or call.function in _BITWISE_OPERATIONS

    @cached_property
    def _tracked_names(self) -> set[str]:
        """The variables that may hold an overflowed word. Any other overflow raises at once."""
        calls = [
            (assignment.target.name, call)
            for assignment, call in self._iterate_calls()
            if self.typeof(assignment.target.name) == types.int64
            and self._is_integer_operation(assignment, call)
            and self._defers_overflow(assignment.target.name, call)
        ]
        names: set[str] = set()
        previous_count = -1
        while len(names) != previous_count:
            previous_count = len(names)
            for name, (function, operands) in calls:
                can_overflow = function is operator.lshift or function not in _BITWISE_OPERATIONS
                if can_overflow or any(
                    operand.name in names or self._get_type(operand) == types.uint64 for operand in operands
                ):
                    names.add(name)
        return names

    # Code generation.

    @cached_property
    def _overflow_slots(self) -> dict[str, list[ir.Value]]:
        """The stack slots of the last two fields of each tracked `CheckedInt`, zeroed on function entry."""
        return {
            name: [cgutils.alloca_once(self.builder, each) for each in (NO_OVERFLOW.type, cgutils.bool_t)]
            for name in sorted(self._tracked_names)
        }

    def _load_as(self, variable: numba_ir.Var, target_type: types.Type) -> ir.Value:
        return self.context.cast(
            self.builder, self.loadvar(variable.name), self.typeof(variable.name), target_type
        )

    def _load_tracked(self, name: str) -> CheckedInt:
        return CheckedInt(self.loadvar(name), *map(self.builder.load, self._overflow_slots[name]))

    def _load_integer(self, variable: numba_ir.Var) -> CheckedInt:
        if variable.name in self._tracked_names:
            return self._load_tracked(variable.name)
        if self._get_type(variable) == types.uint64:
            return self._create_emitter().convert_unsigned(self._load_as(variable, types.uint64))
        return CheckedInt(self._load_as(variable, types.int64))

    def _emit_float_operation(self, call: Call) -> ir.Value | None:
        """Emit ``number ** count`` or ``round(number, count)``, whose last digit Numba rounds differently."""
        if call.function not in (operator.pow, round):
            return None
        if list(map(self._get_type, call.operands)) != [types.float64, types.int64]:
            return None
        (number, count), builder = call.operands, self.builder
        base = self._load_as(number, types.float64)
        if call.function is operator.pow:
            power = builder.module.declare_intrinsic("llvm.pow", [base.type])
            return builder.call(power, [base, self._load_as(count, types.float64)])
        if self._dtypes.is_numpy_value(number):
            return None
        args = [base, self._load_as(count, types.int64)]
        return emit_python_call(self.context, builder, "builtins.round", args, types.float64)

    def _check_result(self, call: Call, result: Typed) -> None:
        dtype = self._dtypes.find_narrow_dtype(call)
        may_be_infinite = call.function in ERRORS_OF_INFINITE_RESULTS and result.type == types.float64
        if dtype is None and not may_be_infinite:
            return
        checker = NumberChecker(self.context, self.builder, self._create_emitter())
        if dtype is not None:
            checker.check_narrow_result(result, dtype)
        else:
            operands = [self._load_as(each, types.float64) for each in call.operands]
            checker.check_float_result(call.function, operands, result.value)

    def _check_operands(self, instruction: numba_ir.Inst) -> None:
        """Emit the checks of an instruction that Numba lowers."""
        call = self._parse_call(instruction)
        if call and (self._is_integer_operation(instruction, call) or self._is_tracked_comparison(call)):
            return
        if isinstance(instruction, numba_ir.Assign):
            value = instruction.value
            variables = value.list_vars() if isinstance(value, numba_ir.Inst) else [value]
        else:
            variables = instruction.list_vars()
        names = [variable.name for variable in variables if isinstance(variable, numba_ir.Var)]
        if _is_yield(instruction):
            names += list_saved_variables(self, instruction.value)
        if call and call.function in _TRUNCATING_FUNCTIONS:
            names.remove(call.operands[0].name)
        is_zero_test = isinstance(instruction, numba_ir.Branch) or (call and call.function in _ZERO_TESTS)
        for name in sorted(self._tracked_names.intersection(names)):
            emitter = self._create_emitter()
            (emitter.require_64_bits if is_zero_test else emitter.require_signed)(self._load_tracked(name))
        if call:
            self._check_arguments(call)
        elif isinstance(instruction, numba_ir.SetItem | numba_ir.StaticSetItem):
            self._check_array_item(self._get_type(instruction.target), instruction.value)

    def _check_arguments(self, call: Call) -> None:
        builder, (function, operands) = self.builder, call
        first_type = self._get_type(operands[0])
        if function in _FLOAT_CONVERSIONS and len(operands) == 1 and isinstance(first_type, types.Float):
            self._create_emitter().check_float_conversion(self._load_as(operands[0], types.float64))
        elif function is operator.invert and first_type == types.boolean:
            if not self._dtypes.is_numpy_value(operands[0]):
                raise UnsupportedError("~ on a bool", loc=self.loc)
        elif function is intrinsics.replaced and isinstance(first_type, types.BaseTuple):
            index = self._load_as(operands[1], types.int64)
            is_outside = builder.icmp_unsigned(">=", index, WORD(len(first_type)))
            self._create_emitter().raise_if(is_outside, IndexError, "replaced() index out of range")
        elif function is intrinsics.shift_right:
            bits, count = (self._load_as(operand, types.int64) for operand in operands)
            is_outside = builder.or_(
                builder.icmp_unsigned(">", count, WORD(63)),
                builder.icmp_unsigned("<", count, builder.lshr(bits, WORD(63))),
            )
            self._create_emitter().raise_if(
                is_outside, ValueError, "shift_right() needs a count from 1 to 63"
            )

    def _check_array_item(self, array_type: types.Type, item: numba_ir.Var) -> None:
        """Emit NumPy's error for an int that the dtype of `array_type` cannot hold."""
        if not isinstance(array_type, types.Array) or self._get_type(item) != types.int64:
            return
        if isinstance(dtype := array_type.dtype, types.Integer) and dtype.bitwidth < 64:
            offset = self.builder.sub(self._load_as(item, types.int64), WORD(dtype.minval))
            is_outside = self.builder.icmp_unsigned(">", offset, WORD(dtype.maxval - dtype.minval))
            self._create_emitter().raise_if(is_outside, OverflowError, f"integer out of bounds for {dtype}")


def _is_yield(instruction: numba_ir.Inst) -> bool:
    return isinstance(instruction, numba_ir.Assign) and isinstance(instruction.value, numba_ir.Yield)


CheckedCompiler = create_compiler_class(_CheckedLower, fuses_array_operations=False)
"""The pipeline for a user's function. Array indices are checked by Numba's `boundscheck` option."""
