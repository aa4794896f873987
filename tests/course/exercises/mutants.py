"""Wrong answers, made from a right one by one small change."""

import ast
from collections import defaultdict
from copy import deepcopy
from itertools import chain

FLIPS = {ast.Lt: ast.GtE, ast.LtE: ast.Gt, ast.Gt: ast.LtE, ast.GtE: ast.Lt, ast.Eq: ast.NotEq}
FLIPS |= {ast.NotEq: ast.Eq}
EDGES = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
SIGNS = {ast.Add: ast.Sub, ast.Sub: ast.Add}
DROPPABLE = "abs", "min", "max", "np.tanh", "np.exp", "np.log", "np.log2", "sigmoid", "np.where"


def changes(node, defaults):
    """What might stand in the place of this node."""
    match node:
        case ast.BinOp(left, op, right):
            yield from (left, right)
            if type(op) in SIGNS:
                yield ast.BinOp(left, SIGNS[type(op)](), right)
        case ast.BoolOp(_, values):
            yield from values
        case ast.IfExp(_, body, orelse):
            yield from (body, orelse)
        case ast.UnaryOp(_, operand) | ast.Attribute(operand, "T"):
            yield operand
        case ast.Compare(left, [op], right):
            for table in (table for table in (FLIPS, EDGES) if type(op) in table):
                yield ast.Compare(left, [table[type(op)]()], right)
        case ast.Call(function, arguments) if ast.unparse(function) in DROPPABLE:
            yield from arguments
        case ast.AugAssign(target, _, value):
            yield from (ast.Assign([target], value, lineno=0), ast.Pass())
        case ast.Attribute(array, "all"):
            yield ast.Attribute(array, "any")
        case ast.Break():
            yield ast.Pass()
        case ast.Assign([ast.Name("running") as target], value):  # nothing is ever frozen
            yield ast.Assign([target], ast.BinOp(value, ast.BitOr(), ast.Constant(True)), lineno=0)
        case ast.Return():
            yield from (ast.Return(ast.Constant(n)) for n in (0, 1))
        case ast.Name(name, ast.Load()) if name in defaults:  # an argument is ignored
            yield defaults[name]


def inputs_of(function):
    """The function's arguments, and what it unpacks from its cache."""
    names = [argument.arg for argument in function.args.args]
    for statement in function.body:
        match statement:
            case ast.Assign([ast.Tuple(parts)], ast.Name("cache")):
                names += [part.id for part in parts]
    return names


def mix_ups(node, inputs, keys):
    """One argument, weight, size or axis in the place of another."""
    match node:
        case ast.Name(name, ast.Load()) if name in inputs:
            yield from (ast.Name(other, ast.Load()) for other in inputs if other != name)
        case ast.Subscript(ast.Name() as array, ast.Constant(str(key))):
            others = keys[array.id] - {key}
            yield from (ast.Subscript(array, ast.Constant(other)) for other in sorted(others))
        case ast.Subscript(ast.Attribute(_, "shape") as shape, ast.Constant(axis)):
            others = {0, 1, 2} - {axis}
            yield from (ast.Subscript(shape, ast.Constant(other)) for other in others)
        case ast.Call(ast.Name("len"), [array]):
            yield ast.parse(f"np.shape({ast.unparse(array)})[1]", mode="eval").body
        case ast.keyword("axis", ast.Constant(axis)):
            yield ast.keyword("axis", ast.Constant(1 - axis))


def keys_of(function):
    """For each dictionary, the keys that the function looks up in it."""
    keys = defaultdict(set)
    for node in ast.walk(function):
        match node:
            case ast.Subscript(ast.Name(name), ast.Constant(str(key))):
                keys[name].add(key)
    return keys


def mutants(code, names):
    """The name of each change, and the code up to the last of these functions with it made."""
    tree = ast.parse(code)
    functions = [n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef) and n.name in names]
    tree.body = [node for node in tree.body if node.lineno <= max(f.lineno for f in functions)]
    for function in functions:
        arguments = [argument.arg for argument in function.args.args]
        defaults = dict(zip(arguments[::-1], function.args.defaults[::-1], strict=False))
        inputs = inputs_of(function)
        keys = keys_of(function)
        for node in (node for statement in function.body for node in ast.walk(statement)):
            for change in chain(changes(node, defaults), mix_ups(node, inputs, keys)):
                line = code.splitlines()[node.lineno - 1].split()[0]
                name = f"{function.name}, {line}: {ast.unparse(node)} -> {ast.unparse(change)}"
                yield name, ast.unparse(deepcopy(tree, {id(node): change}))
