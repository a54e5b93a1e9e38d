"""Changes to Numba's own behaviour."""

from collections.abc import Callable, Mapping

from llvmlite import ir
from numba import types
from numba.core.dispatcher import Dispatcher
from numba.core.interpreter import Interpreter
from numba.core.registry import cpu_target
from numba.core.runtime.context import NRTContext
from numba.core.typeinfer import TypeInferer
from numba.core.typing import Context, Signature

from ....utils.tracebacks import is_own_file
from .accessors import ArgumentTypes


def disable_literal_specialization(dispatcher: Dispatcher) -> None:
    """Compile ``f(1)`` and ``f(n)`` as one overload. Two are slow and give a recursion two signatures."""
    get_original_template = dispatcher.get_call_template

    def get_call_template(args: ArgumentTypes, keywords: Mapping[str, types.Type]) -> object:
        is_recursive_call = dispatcher.typingctx.callstack.findfirst(dispatcher.py_func)
        return get_original_template(
            args if is_recursive_call else tuple(map(types.unliteral, args)), keywords
        )

    dispatcher.get_call_template = get_call_template


def extend_unification(unify: Callable[[Context, types.Type, types.Type], types.Type | None]) -> None:
    """Make type inference call `unify` for a pair of types that Numba cannot unify."""
    context = cpu_target.typing_context
    unify_original = context.unify_pairs

    def unify_pairs(first: types.Type, second: types.Type) -> types.Type | None:
        unified = unify_original(first, second)
        return unify(context, first, second) if unified is None else unified

    context.unify_pairs = unify_pairs


def keep_copied_temporaries(prefix: str) -> None:
    """Make ``name := value`` compile, for each name that starts with `prefix`.

    Numba merges a temporary into the variable that it is assigned to, even if the expression reads it again.
    """
    is_merge_unsafe = Interpreter._var_used_in_binop
    Interpreter._var_used_in_binop = lambda self, name, expression: (
        name.startswith(prefix) or is_merge_unsafe(self, name, expression)
    )


def skip_redundant_work() -> None:
    """Stop Numba from repeating three computations, which take a third of a kernel's compilation.

    The patches apply to the whole process, so none may change the result of a user's own Numba code.
    """
    resolve_call, infer_return_type = types.Function.get_call_type, TypeInferer.return_types_from_partial
    update_reference_count = NRTContext._call_incref_decref
    signatures: dict[tuple[types.Function, Context, ArgumentTypes], Signature] = {}

    def get_call_type(
        function: types.Function, context: Context, args: ArgumentTypes, keywords: Mapping[str, types.Type]
    ) -> Signature:
        """Numba tries each of an operator's templates in turn, for every use and on every iteration."""
        if keywords or not all(isinstance(each, types.Number | types.Boolean) for each in args):
            return resolve_call(function, context, args, keywords)
        key = function, context, tuple(args)
        signature = signatures.get(key) or resolve_call(function, context, args, keywords)
        if function.get_impl_key(signature) is function.typing_key:  # An overload depends on the flags.
            signatures[key] = signature
        return signature

    def return_types_from_partial(inferer: TypeInferer) -> types.Type | None:
        """Numba infers the whole function again at each recursive call.

        A float is final only in Arena's code. A user's may widen it to a complex number or an optional.
        """
        is_float = vars(inferer).get("partial_return_type") == types.float64
        if not (is_float and is_own_file(inferer.func_id.code.co_filename)):
            inferer.partial_return_type = infer_return_type(inferer)
        return inferer.partial_return_type

    def call_incref_decref(
        context: NRTContext, builder: ir.IRBuilder, value_type: types.Type, value: ir.Value, name: str
    ) -> None:
        """Numba emits a traversal of every tuple, even of one that holds no reference."""
        model = context._context.data_model_manager[value_type]
        if not isinstance(value_type, types.BaseTuple) or model.contains_nrt_meminfo():
            update_reference_count(context, builder, value_type, value, name)

    types.Function.get_call_type = get_call_type
    TypeInferer.return_types_from_partial = return_types_from_partial
    NRTContext._call_incref_decref = call_incref_decref
