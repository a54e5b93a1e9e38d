"""A struct that overrides some methods of another struct and forwards every other attribute to it."""

from collections.abc import Collection

from llvmlite import ir
from numba import types
from numba.core.base import BaseContext
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_cast, lower_getattr_generic, models, register_model

from .intrinsics import WORD
from .object_layout import ObjectType, emit_load


class ProxyType(ObjectType):
    """`own_type`, with every attribute except `overridden_names` read from its field `target_name`."""

    def __init__(self, own_type: ObjectType, target_name: str, overridden_names: Collection[str]) -> None:
        self.own_type, self.target = own_type, own_type.fields[target_name]
        self.overridden_names = overridden_names
        self.cls, self.fields, self.functions, self.state_type = object, {}, {}, None
        types.Type.__init__(self, f"Proxy_{own_type}_{'_'.join(sorted(overridden_names))}")


@register_model(ProxyType)
class _ProxyModel(models.PrimitiveModel):
    def __init__(self, manager: object, proxy_type: ProxyType) -> None:
        super().__init__(manager, proxy_type, WORD.as_pointer())


@infer_getattr
class _ProxyAttributeTemplate(AttributeTemplate):
    key = ProxyType

    def generic_resolve(self, proxy: ProxyType, name: str) -> types.Type | None:
        owner = proxy.own_type if name in proxy.overridden_names else proxy.target.type
        return self.context.resolve_getattr(owner, name)


@lower_cast(ProxyType, ObjectType)
def _lower_cast(
    context: BaseContext, builder: ir.IRBuilder, proxy: ProxyType, owner: ObjectType, pointer: ir.Value
) -> ir.Value:
    """Numba casts an object to the type that a method is bound to."""
    return pointer if owner == proxy.own_type else emit_load(context, builder, pointer, proxy.target)[0]


@lower_getattr_generic(ProxyType)
def _lower_getattr(
    context: BaseContext, builder: ir.IRBuilder, proxy: ProxyType, pointer: ir.Value, name: str
) -> ir.Value:
    owner = proxy.target.type
    target_pointer = context.cast(builder, pointer, proxy, owner)
    return context.get_getattr(owner, name)(context, builder, owner, target_pointer, name)
