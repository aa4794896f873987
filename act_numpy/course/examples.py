"""One example of each task in human terms: read from typed text, and written back as text."""

import re

import numpy as np

from act_numpy.arrays import Array
from act_numpy.tasks import Addition, Logic, Parity, Sort
from act_numpy.tasks.addition import END
from act_numpy.tasks.batch import Batch, Task
from act_numpy.tasks.logic import GATES
from act_numpy.typed import parse_numbers
from act_numpy.validation import InputError


def typed_example(task: Task, text: str) -> Batch:
    """A batch of the one example that the text describes."""
    match task:
        case Parity():
            return typed_parity(task, text)
        case Logic():
            return typed_logic(task, text)
        case Addition():
            return typed_addition(task, text)
        case Sort():
            return typed_sort(task, text)
    raise InputError("only the built-in tasks can read a typed example")


def typed_parity(task: Parity, text: str) -> Batch:
    if re.fullmatch(r"[-−+0\s]+", text):  # the short form that `input_text` writes
        values = [{"+": 1.0, "0": 0.0}.get(sign, -1.0) for sign in "".join(text.split())]
    else:
        values = parse_numbers(text.replace(",", " "))  # whole numbers: a comma only separates
    check_count("entries", len(values), 1, task.bits)
    if not set(values) <= {-1, 0, 1}:
        raise InputError('a parity example holds only 1, -1 and 0, such as "1 -1 1"')
    return task.encode(np.pad(values, (0, task.bits - len(values)))[None])


def typed_logic(task: Logic, text: str) -> Batch:
    vectors = [part.replace(",", " ").split() for part in re.split(r"[;|\n]", text.lower())]
    vectors = [words for words in vectors if words]
    check_count("vectors", len(vectors), 1, task.vectors)
    names = [name.lower() for name in GATES]
    truth = {"1": 1, "t": 1, "true": 1, "0": 0, "f": 0, "false": 0}
    bits: list[int] = []
    gates = np.zeros((len(vectors), 1, task.gates), int)
    counts = np.zeros((len(vectors), 1), int)
    for t, words in enumerate(vectors):
        n_bits = 1 if t else 2
        if [word in truth for word in words] != [
            i < n_bits for i in range(max(len(words), n_bits))
        ]:
            raise InputError(
                "give two bits and gates, then after each ; one bit and gates, "
                'such as "1 0 XOR AND; 1 NOR"'
            )
        bits += [truth[word] for word in words[:n_bits]]
        counts[t] = len(words) - n_bits
        check_count("gates in a vector", len(words) - n_bits, 1, task.gates)
        for i, word in enumerate(words[n_bits:]):
            if word not in names:
                raise InputError(f"unknown gate {word!r}: choose from {', '.join(GATES)}")
            gates[t, 0, i] = names.index(word)
    return task.encode(np.array(bits[:1]), np.array(bits[1:])[:, None], gates, counts)


def typed_addition(task: Addition, text: str) -> Batch:
    terms = text.strip().removesuffix("=").replace("+", " ")
    if found := re.search(r"(?<![\d,])(\d{1,3})[,.](\d{3})(?![\d,])", terms):
        both, left, right = found.group(0, 1, 2)
        raise InputError(f"{both} is ambiguous: write {left}{right} or {left} {right}")
    values = parse_numbers(terms.replace(",", " "))
    check_count("numbers", len(values), 2, task.numbers)
    for value in values:
        if value < 0 or value % 1 or value >= 10**task.digits:
            raise InputError(
                f"this network adds whole numbers from 0 to {10**task.digits - 1}, "
                f"not {value:.15g}: type such numbers, or train one with --set digits=N"
            )
    whole = np.array(values, np.int64)
    return task.encode(whole[:, None], np.array([[len(str(value))] for value in whole]))


def typed_sort(task: Sort, text: str) -> Batch:
    values = np.array(parse_numbers(text))
    check_count("numbers", len(values), 2, task.length)
    if abs(values).max() > 1e6:
        raise InputError("this network learned on numbers near 0: keep them within a million")
    return task.encode(values[:, None], np.array([len(values)]))


def check_count(what: str, count: int, low: int, high: int) -> None:
    if not low <= count <= high:
        raise InputError(f"this network takes {low} to {high} {what}, and the example has {count}")


def input_text(task: Task, x: Array, t: int) -> str:
    """x: (I,), the input of step t"""
    match task:
        case Parity():
            return "".join("-0+"[int(value) + 1] for value in np.trim_zeros(x, "b")) or "0"
        case Logic():
            gates = [list(GATES)[slot % len(GATES)] for slot in np.flatnonzero(x[2:])]
            return " ".join([f"{bit:.0f}" for bit in x[1 if t else 0 : 2]] + gates)
        case Addition():
            return "".join(str(slot % 10) for slot in np.flatnonzero(x))
        case Sort():
            return f"{x[0]:.3g}" if x[0] or x[1] else "0"
    return " ".join(f"{value:.3g}" for value in x)


def answer_text(task: Task, classes: Array, x: Array) -> str:
    """classes: (K,), one step's targets or answers. x: (T, I), the whole example."""
    match task:
        case Parity():
            return "odd" if classes[0] else "even"
        case Addition():
            return (
                "".join("_" if digit == END else str(digit) for digit in classes).rstrip("_") or "_"
            )
        case Sort() if classes[0] < len(x) // 2:
            return f"#{classes[0]} ({x[classes[0], 0]:.3g})"
        case Sort():
            return f"#{classes[0]}"
    return " ".join(map(str, classes))
