"""The form in which an exercise is written down, by us and by a lecturer."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np

from act_numpy.arrays import Array
from act_numpy.course.exercises.readers_file.statements import (
    Statement,
    as_stub,
    by_name,
    statements_in,
)
from act_numpy.course.exercises.reference import SOURCE
from act_numpy.guards.limits import InputError

Case = dict[str, Any]  # values by name. A list stands for an array


def tenths(*shape: int, seed: int = 0) -> Array:
    """Small numbers that are easy to type again. None is 0, which could hide a wrong term."""
    count = np.arange(seed + 1, seed + 1 + np.prod(shape, dtype=int))
    sizes = (count * 7 % 9 + 1) / 10
    signs = (-1) ** (count * count // 3)
    return np.reshape(sizes * signs, shape)


class Slip:
    """A known mistake: in the right code, one of `wrong` takes the place of `right`."""

    def __init__(self, question: str, right: str, *wrong: str) -> None:
        self.question = question
        self.right = right
        self.wrong = wrong


@dataclass(frozen=True, eq=False)
class Call:
    function: str
    arguments: list[str]
    results: ast.expr  # a name, or tuples of names

    @property
    def result_names(self) -> list[str]:
        return [node.id for node in ast.walk(self.results) if isinstance(node, ast.Name)]

    @property
    def returns(self) -> str:
        """As it would stand after `return`."""
        text = ast.unparse(self.results)
        return text[1:-1] if isinstance(self.results, ast.Tuple) else text

    def stub(self, docstring: str) -> Statement:
        head = f"def {self.function}({', '.join(self.arguments)}):"
        return Statement(f"{head}\n    {docstring}\n    raise NotImplementedError")


def parsed(line: str) -> Call:
    match ast.parse(line).body if isinstance(line, str) else None:
        case [ast.Assign([results], ast.Call(ast.Name(function), arguments))]:
            return Call(function, [ast.unparse(argument) for argument in arguments], results)
    raise InputError(f'write {line!r} as a call in quotes, such as "y, cache = f_forward(x, W)"')


@dataclass(frozen=True, eq=False)
class Exercise:
    """In `backward`, dx is the gradient of the x in `forward`. A cache is the reader's to fill."""

    number: int
    points: int
    forward: str  # a call, such as "y, cache = f_forward(x, W)"
    cases: Sequence[Case]  # the first that fails is shown, so the small ones come first
    backward: str = ""  # such as "dx, dW = f_backward(dy, cache)"
    edges: Sequence[Case] = ()  # for the forward function alone, since they may have no slope
    slips: Sequence[Slip] = ()
    chapter: int = 0
    forward_is_given: bool = False  # the reader writes only the backward function
    source: str = ""  # the code that has the right forward function, if no chapter has it
    tidy: Callable[[Case], Case] = dict  # sets to 0 those entries of the results that nothing uses
    lean_on: Case = field(default_factory=dict)  # here forward must leave halted rows out
    starts_from: Sequence[str] = ()  # for each function, an earlier one that the reader may edit

    @cached_property
    def calls(self) -> list[Call]:
        return [parsed(line) for line in (self.forward, self.backward) if line]

    @property
    def functions(self) -> list[str]:
        """Those that the reader writes. They share the points equally."""
        names = [call.function for call in self.calls]
        return names[1:] if self.forward_is_given else names

    @property
    def has_cache(self) -> bool:
        """Backward takes something that forward returns."""
        forward, backward = self.calls
        return bool(set(backward.arguments) & set(forward.result_names))

    @property
    def title(self) -> str:
        first, *others = self.functions
        return first.removesuffix("_forward") if others else first

    @property
    def name(self) -> str:
        return f"{self.number} {self.title}"

    @property
    def code(self) -> str:
        return self.source or SOURCE

    def definition(self, call: Call) -> Statement:
        """A backward function that has no solution gets a stub."""
        docstring = f'"""The backward pass of {self.calls[0].function} -> {call.returns}"""'
        return definitions_in(self.code).get(call.function) or call.stub(docstring)

    @property
    def stubs(self) -> list[Statement]:
        stubs = []
        for call in self.calls[-len(self.functions) :]:
            stub = as_stub(self.definition(call))
            if self.source:  # whose type hints and defaults need the rest of that file
                stub = call.stub("".join(re.findall('""".*"""', stub.text, re.S)))
            stubs.append(stub)
        return stubs


@cache
def definitions_in(code: str) -> dict[str, Statement]:
    return by_name(statements_in(code))
