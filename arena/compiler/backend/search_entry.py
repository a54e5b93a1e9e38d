"""Builds the kernel through which Python calls one of an agent's functions."""

from collections.abc import Callable, Sequence

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Context, Signature
from numba.extending import intrinsic

from .cache_key import hash_layout
from .constants import Constant
from .entry_point import compile_kernel
from .intrinsics import WORD
from .linking import LinkedFunction, emit_definitions, resolve_entry_call
from .object_layout import ObjectStruct, emit_load
from .type_inference import TypedIntrinsic


class BoxedArgument(ObjectStruct):
    """A struct whose one field is passed to the callee, for a value that Numba would unbox differently."""

    def __init__(self, constant: Constant) -> None:
        super().__init__(_Box(constant))


class _Box:
    def __init__(self, value: Constant) -> None:
        self.value = value


type Reference = ObjectStruct | LinkedFunction | None
"""An argument that is passed as one word: the address of a struct, and otherwise 0."""


def compile_search(
    callee: LinkedFunction, example_args: Sequence[object], references: dict[int, Reference], subject: object
) -> Callable[..., object]:
    """Compile `callee` for the types of `example_args`, or load it from the cache.

    The argument at each index in `references` is an int, which is converted to the type of that reference.
    `subject` is the game, which determines the types of its states.
    """
    reference_types = {index: types.none if each is None else each.type for index, each in references.items()}
    boxed_fields = {
        index: each.type.fields["value"]
        for index, each in references.items()
        if isinstance(each, BoxedArgument)
    }
    reference_types |= {index: field.type for index, field in boxed_fields.items()}

    def invoke(typing_context: Context, args: types.BaseTuple) -> TypedIntrinsic:
        argument_types = tuple(reference_types.get(index, each) for index, each in enumerate(args))
        signature = resolve_entry_call(typing_context, callee, argument_types)

        def emit(
            context: BaseContext, builder: ir.IRBuilder, _: Signature, values: Sequence[ir.Value]
        ) -> ir.Value:
            items = cgutils.unpack_tuple(builder, values[0], len(args))
            for index, reference in references.items():
                items[index] = (
                    builder.inttoptr(items[index], WORD.as_pointer())
                    if isinstance(reference, ObjectStruct)
                    else context.get_dummy_value()
                )
            for index, field in boxed_fields.items():
                items[index] = emit_load(context, builder, items[index], field)[0]
            emit_definitions(context, builder.module, callee, signature.args)
            return callee.emit_call(context, builder, signature, items)

        return signature.return_type(args), emit

    names = [each.__name__ for each in references.values() if isinstance(each, LinkedFunction)]
    invoke.__name__ = f"invoke_{hash_layout([callee.__name__, reference_types, names])}"
    invoke_callee = intrinsic(invoke)

    def call_search(_: object, *args: object) -> object:
        return invoke_callee(args)

    return compile_kernel(call_search, subject, tuple(example_args))
