"""Options: a constructor's parameters, given as strings in a spec and converted by their annotations."""

import inspect
from annotationlib import Format, ForwardRef, call_evaluate_function
from collections.abc import Callable, Mapping
from dataclasses import MISSING
from functools import lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeAliasType, get_args, get_origin

import msgspec

from ..errors import InputError, make_unknown_name_error
from .importer import load_function

_SCALAR_DESCRIPTIONS: dict[type, str] = {int: "an integer", float: "a number", bool: "true or false"}


class Option(NamedTuple):
    value_type: object
    """A class or a type expression; `object` if the type is unknown."""
    default: object
    """`dataclasses.MISSING` for a required option."""
    help: str


@lru_cache(maxsize=64)
def get_options(factory: Callable[..., object]) -> dict[str, Option]:
    """The options of `factory`, by name. An option with no annotation has the type of its default."""
    try:
        signature = inspect.signature(factory, eval_str=True)
    except NameError:  # An annotation that is imported for type checkers only.
        signature = inspect.signature(factory, annotation_format=Format.FORWARDREF)
    options = {}
    for name, parameter in signature.parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        value_type, help_text = _unwrap_annotation(parameter.annotation)
        default = MISSING if parameter.default is parameter.empty else parameter.default
        if value_type is parameter.empty or isinstance(value_type, str | ForwardRef):
            value_type = object if default in (None, MISSING) else type(default)
        options[name] = Option(value_type, default, help_text)
    return options


def _unwrap_annotation(annotation: object, help_text: str = "") -> tuple[object, str]:
    """The type inside any aliases, `Annotated` and ``| None``, and the help text from `Annotated`."""
    if isinstance(annotation, TypeAliasType):
        value = call_evaluate_function(annotation.evaluate_value, Format.FORWARDREF)
        return _unwrap_annotation(value, help_text)
    if get_origin(annotation) is Annotated:
        inner_type, metadata = get_args(annotation)[:2]
        return _unwrap_annotation(inner_type, help_text or str(metadata))
    if isinstance(annotation, UnionType):
        first_member = next(member for member in get_args(annotation) if member is not NoneType)
        return _unwrap_annotation(first_member, help_text)
    return annotation, help_text


def call_with_options[Instance](factory: Callable[..., Instance], values: Mapping[str, object]) -> Instance:
    """Call `factory` with `values`, converting strings to the options' types.

    The name ``option.key`` sets one item of a mapping option.
    """
    options = get_options(factory)
    arguments: dict[str, object] = {}
    mapping_arguments: dict[str, dict[object, object]] = {}
    for full_name, value in values.items():
        name, _, key = full_name.partition(".")
        if name not in options:
            raise make_unknown_name_error("option", name, options)
        value_type = options[name].value_type
        if (get_origin(value_type) or value_type) not in (Mapping, dict):
            if key:
                raise InputError(f"option {name!r} is not a mapping, so {full_name!r} cannot be set")
            arguments[name] = _convert_value(full_name, value, value_type)
        elif isinstance(items := {key: value} if key else value, Mapping):
            item_type = (*get_args(value_type), object, object)[1]
            for item_key, item in items.items():
                converted = _convert_value(f"{name}.{item_key}", item, item_type)
                mapping_arguments.setdefault(name, {})[item_key] = converted
        elif f"{name}_file" in options:
            arguments[f"{name}_file"] = str(value)
        else:
            raise InputError(f"option {name!r} is a mapping; set each item as {name}.NAME=value")
    arguments |= mapping_arguments
    for name, option in options.items():
        if option.default is MISSING and name not in arguments:
            raise InputError(f"option {name!r} has no default, so it must be given")
    return factory(**arguments)


def _convert_value(name: str, value: object, value_type: Any) -> object:
    if hasattr(value, "item") and getattr(value, "ndim", None) == 0:  # A NumPy scalar.
        value = value.item()
    if get_origin(value_type) is Literal:
        choices = {str(choice): choice for choice in get_args(value_type)}
        if value not in choices.values() and not callable(value):
            if value not in list(choices):
                raise make_unknown_name_error(f"value of {name}", str(value), choices)
            return choices[str(value)]
    elif value_type in _SCALAR_DESCRIPTIONS and value is not None:
        try:
            if isinstance(value, str) and value_type is not bool:
                return value_type(value)
            return msgspec.convert(value, value_type, strict=False)
        except ValueError:
            raise InputError(f"{name} must be {_SCALAR_DESCRIPTIONS[value_type]}, not {value!r}") from None
    elif isinstance(value, str) and get_origin(value_type) is Callable:
        return load_function(value, "evaluate")
    elif isinstance(value, str) and value_type is not str:
        try:
            return msgspec.json.decode(value)
        except msgspec.DecodeError:
            pass
    return value
