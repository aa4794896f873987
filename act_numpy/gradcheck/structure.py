"""Weights come in lists, tuples and dicts. Past this door there are only arrays, by their paths."""

from collections.abc import Iterator, Mapping
from copy import copy
from typing import Any

import numpy as np

from act_numpy.arrays import Params
from act_numpy.guards.limits import InputError, real_array


def is_container(value: Any) -> bool:
    """Lists of plain numbers are no containers: they are how people type one array."""
    if isinstance(value, Mapping) or is_named_tuple(value):
        return True
    if not isinstance(value, list | tuple):
        return False
    return any(isinstance(part, np.ndarray) or is_container(part) for part in value)


def is_named_tuple(value: Any) -> bool:
    return isinstance(value, tuple) and hasattr(value, "_make")


def parts(container: Any, path: str) -> Iterator[tuple[Any, str]]:
    """The key and the path of each part."""
    keys = container if isinstance(container, Mapping) else range(len(container))
    for key in keys:
        if not path:
            yield key, str(key)
        elif isinstance(key, str) and key.isidentifier():
            yield key, f"{path}.{key}"
        else:
            yield key, f"{path}[{key!r}]"


def flattened(value: Any, path: str = "") -> dict[str, Any]:
    if not is_container(value):
        return {path: value}
    arrays: dict[str, Any] = {}
    for key, inner_path in parts(value, path):
        arrays |= flattened(value[key], inner_path)
    return arrays


def float64_inputs(inputs: Any) -> Params:
    if not isinstance(inputs, Mapping) or not inputs:
        raise InputError("inputs must be a dict from forward's argument names to arrays")
    return {
        name: real_array(name, value).astype(np.float64)
        for name, value in flattened(inputs).items()
    }


def rebuilt(like: Any, arrays: Params, path: str = "") -> Any:
    """The arrays, put back into the structure of `like`."""
    if not is_container(like):
        return arrays[path]
    inner = {key: rebuilt(like[key], arrays, inner_path) for key, inner_path in parts(like, path)}
    if isinstance(like, Mapping):
        mapping = copy(like) if isinstance(like, dict) else {}  # a dict keeps its class
        mapping.update(inner)
        return mapping
    if is_named_tuple(like):
        return like._make(inner.values())
    return type(like)(inner.values())


def gradients_by_path(inputs: Mapping[str, Any], result: Any) -> tuple[dict[str, Any], list[str]]:
    """What backward returned -> the gradients that were found, and the keys that fit nothing."""
    (name, first), *others = inputs.items()
    if not others and not is_wrapped(result, name, first):
        result = [result]
    found: dict[str, Any] = {}
    strangers: list[str] = []
    collect(inputs, result, "", found, strangers)
    return found, strangers


def is_wrapped(result: Any, name: str, value: Any) -> bool:
    """The gradient of an only input may come bare, or in a dict, tuple or list of its own."""
    if isinstance(result, list):  # which may also be the gradient itself
        return len(result) == 1 and depth(result) > depth(value)
    if isinstance(result, Mapping) and isinstance(value, Mapping):
        return name not in value and (name in result or f"d{name}" in result)
    if isinstance(result, tuple) and isinstance(value, list | tuple):
        return len(result) == 1
    if isinstance(result, tuple) and isinstance(value, Mapping):
        return len(result) == 1
    return isinstance(result, Mapping | tuple)


def depth(value: Any) -> int:
    """How many indices lead to the first number."""
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple) and value:
        return 1 + depth(value[0])
    return np.ndim(value)


def collect(like: Any, given: Any, path: str, found: dict[str, Any], strangers: list[str]) -> None:
    if given is None:
        return
    if not is_container(like):
        found[path] = given
        return
    paths = dict(parts(like, path))
    if isinstance(given, Mapping):
        names = {key: key if key in given else f"d{key}" for key in paths}
        strangers += [str(key) for key in given if key not in names.values()]
        gradients = [given.get(name) for name in names.values()]
    else:
        gradients = list(given) if isinstance(given, list | tuple) else [given]
    if len(gradients) != len(paths):
        raise InputError(
            f"backward must return one gradient for each of {', '.join(paths.values())}, "
            f"but returned {len(gradients)}"
        )
    for (key, inner_path), gradient in zip(paths.items(), gradients, strict=True):
        collect(like[key], gradient, inner_path, found, strangers)
