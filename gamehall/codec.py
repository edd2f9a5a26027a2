"""Clients' JSON to typed values, strictly, with a refusal that names the field."""

from collections.abc import Callable
from typing import Any, Literal, get_args, get_origin

import attrs
import cattrs
import cattrs.cols
import orjson

from gamehall.refusal import Refusal, untraced

_KINDS: dict[type, str] = {
    int: "an integer",
    bool: "true or false",
    str: "a string",
    list: "a list",
    dict: "a JSON object",
}


def parse_object(data: bytes | str) -> dict[str, Any]:
    """Raises a `bad_request` refusal unless `data` is one JSON object."""
    try:
        value = orjson.loads(data)
    except orjson.JSONDecodeError as error:
        raise Refusal("bad_request", f"That is not valid JSON: {error}.") from None
    if type(value) is not dict:
        raise Refusal("bad_request", "Expected a JSON object.")
    return value


def structure[T](value: object, into: type[T]) -> T:
    """Build the attrs class `into` from parsed JSON, ignoring unknown fields.

    Nothing is coerced: `true`, `1.0` and `"1"` are not integers. Raises a `bad_request` refusal,
    which quotes the `ValueError` of any validator that fails.
    """
    try:
        return _converter.structure(value, into)
    except (cattrs.BaseValidationError, ValueError) as error:
        problem = cattrs.transform_error(untraced(error), format_exception=_describe)[0]
        cause, _, path = problem.rpartition(" @ $")
        raise Refusal("bad_request", f"{path.lstrip('.')} {cause}.".lstrip()) from None


def _describe(error: BaseException, _expected: type | None) -> str:
    return "is missing" if isinstance(error, KeyError) else str(error.args[0]).rstrip(".")


def _exactly(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise ValueError(f"must be {_KINDS[kind]}")
    return value


def _number(value: Any, _kind: type) -> float:
    if type(value) not in (int, float):
        raise ValueError("must be a number")
    return float(value)


def _one_of(value: Any, literal: Any) -> Any:
    options = get_args(literal)
    if not any(type(value) is type(option) and value == option for option in options):
        raise ValueError(f"must be one of {', '.join(map(str, options))}")
    return value


def _built_on(*origins: object) -> Callable[[Any], bool]:
    return lambda into: get_origin(into) in origins


def _checked(kind: type, hook: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda value, into: hook(_exactly(value, kind), into)


def _from_list(into: Any) -> Callable[[Any, Any], Any]:
    origin = get_origin(into)
    if origin is tuple and get_args(into)[-1] is not ...:
        return _checked(list, _converter.gen_structure_hetero_tuple(into))
    as_list = _checked(list, cattrs.cols.list_structure_factory(into, _converter))
    return lambda value, _into: origin(as_list(value, into))


_converter = cattrs.Converter()
for _kind in (int, bool, str):
    _converter.register_structure_hook(_kind, _exactly)
_converter.register_structure_hook(float, _number)
_converter.register_structure_hook_func(_built_on(Literal), _one_of)
# Left alone, cattrs makes a collection of anything that it can iterate, such as a string.
_converter.register_structure_hook_factory(_built_on(list, tuple, set, frozenset), _from_list)
_converter.register_structure_hook_factory(
    _built_on(dict),
    lambda into: _checked(dict, cattrs.cols.mapping_structure_factory(into, _converter)),
)
_converter.register_structure_hook_factory(
    attrs.has, lambda into: _checked(dict, _converter.gen_structure_attrs_fromdict(into))
)
