"""Extends Numba's type unification and assignments to the conversions that allocate.

The result of one of Numba's casts is a borrowed reference, so a cast cannot build a sequence. Such a
conversion is therefore emitted only for an assignment, which owns its result.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core import ir as numba_ir

from .comparison import emit_operator
from .constants import Constant, emit_constant
from .numba_compat.accessors import Lower
from .numba_compat.patches import extend_unification, skip_redundant_work
from .numba_compat.pipeline import create_compiler_class
from .sequence_emitter import SequenceEmitter, Typed
from .sequence_types import SequenceType, is_fixed_size, unify_containers

VECTORIZE_METADATA = "arena.vectorize"
"""Marks an LLVM function that has called `vectorize_loops`."""


def _create_loop_metadata(module: ir.Module) -> ir.MDValue:
    """Create the ``llvm.loop`` node that disables unrolling. Its first operand must be the node itself."""
    hint = module.add_metadata(["llvm.loop.unroll.disable"])
    node = ir.MDValue(module, [], name=str(len(module.metadata)))
    node.operands = (node, hint)
    return node


def _needs_conversion(source: types.Type, target: types.Type) -> bool:
    if isinstance(source, types.RangeType):
        return isinstance(target, SequenceType)
    if source == target or not isinstance(source, types.BaseTuple | SequenceType | types.Optional):
        return False
    if isinstance(target, types.BaseTuple):
        return isinstance(target, types.BaseNamedTuple) or not is_fixed_size(target)
    return isinstance(target, SequenceType | types.Optional)


class ConvertingLower(Lower):
    """Lowers the assignments that convert a value, and those of a `Constant`. Annotates SIMD loops."""

    def lower_inst(self, statement: numba_ir.Inst) -> None:
        is_back_edge = isinstance(statement, numba_ir.Jump) and self.blkmap[statement.target].is_terminated
        super().lower_inst(statement)
        if is_back_edge and VECTORIZE_METADATA in self.builder.function.metadata:
            self.builder.block.terminator.set_metadata("llvm.loop", _create_loop_metadata(self.module))

    def lower_assign(self, target: types.Type, statement: Any) -> ir.Value:
        value, emitter = statement.value, SequenceEmitter(self.context, self.builder)
        operation = value.op if isinstance(value, numba_ir.Expr) else None
        if isinstance(constant := self._find_constant(value), Constant):
            value = emit_constant(self.context, self.builder, constant)
            return emitter.convert(Typed(value, constant.type), target)
        if operation == "call" and self._is_optional_truth(value):
            return emitter.convert(
                Typed(self._emit_optional_truth(emitter, value.args[0]), types.boolean), target
            )
        if operation == "static_getitem" and isinstance(self.typeof(value.value.name), types.Optional):
            optional = self._load(value.value)
            if isinstance(optional.type.type, types.BaseTuple) and isinstance(value.index, int):
                items = Typed(
                    self.context.cast(self.builder, *optional, optional.type.type), optional.type.type
                )
                return emitter.convert(emitter.unpack_tuple(items)[value.index], target)
        variable = value.value if operation == "cast" else value
        if isinstance(variable, numba_ir.Var) and _needs_conversion(self.typeof(variable.name), target):
            return emitter.convert(self._load(variable), target)
        signature = self.fndesc.calltypes.get(value) if operation else None
        if signature is not None and _needs_conversion(signature.return_type, target):
            result = Typed(self.lower_expr(signature.return_type, value), signature.return_type)
            converted = emitter.convert(result, target)
            emitter.release(result)
            return converted
        return super().lower_assign(target, statement)

    def post_lower(self) -> None:
        """Make integer arithmetic wrap. Numba's ``nsw`` flag lets LLVM assume that a hash never overflows."""
        super().post_lower()
        for block in self.builder.function.blocks:
            for instruction in block.instructions:
                if "nsw" in instruction.flags:
                    instruction.flags.remove("nsw")

    def _load(self, variable: numba_ir.Var) -> Typed:
        return Typed(self.loadvar(variable.name), self.typeof(variable.name))

    def _is_optional_truth(self, call: numba_ir.Expr) -> bool:
        is_bool = getattr(self.typeof(call.func.name), "typing_key", None) is bool
        return is_bool and any(isinstance(self.typeof(each.name), types.Optional) for each in call.args)

    def _emit_optional_truth(self, emitter: SequenceEmitter, variable: numba_ir.Var) -> ir.Value:
        """Emit ``bool(variable)``, for which Numba would raise an exception if `variable` is None."""
        has_value, value = emitter.unpack_optional(self._load(variable))
        result = cgutils.alloca_once_value(self.builder, cgutils.false_bit)
        with self.builder.if_then(has_value):
            self.builder.store(emit_operator(emitter, bool, value), result)
        return self.builder.load(result)

    def _find_constant(self, value: Any) -> object:
        """Return the value of a global, a closure variable or a module's attribute, or None."""
        if isinstance(value, numba_ir.Global | numba_ir.FreeVar):
            return value.value
        if isinstance(value, numba_ir.Expr) and value.op == "getattr":
            owner = self.typeof(value.value.name)
            return getattr(owner.pymod, value.attr, None) if isinstance(owner, types.Module) else None
        return None


extend_unification(unify_containers)
skip_redundant_work()

DEFERRED_OPTIONS = {
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": create_compiler_class(ConvertingLower),
}
"""Numba's options for a function that only compiled code calls."""
