"""Python text as a list of its top-level statements. One that cannot be read spoils no other."""

import ast
import re
import symtable
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

MODULE = "my_act"
LABEL = "# supplied by the course, so it earns no marks"
MAY_BEGIN_A_STATEMENT = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
MOST_FALSE_BEGINNINGS = 50  # in one statement, such as the lines of a long string


@dataclass(frozen=True, eq=False)
class Statement:
    text: str  # whole lines, with their comments
    start: int = 0  # the number of lines above it

    @property
    def end(self) -> int:
        return self.start + self.text.count("\n") + 1

    @cached_property
    def tree(self) -> ast.Module | None:
        try:
            symtable.symtable(self.text, "<unknown>", "exec")  # it finds a repeated argument too
            return ast.parse(self.text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None

    @property
    def node(self) -> ast.stmt | None:
        return self.tree.body[0] if self.tree and self.tree.body else None

    @cached_property
    def scope(self) -> symtable.SymbolTable:
        return symtable.symtable(self.text if self.tree else "", "<unknown>", "exec")

    @cached_property
    def makes(self) -> set[str]:
        """The names that it defines."""
        match self.node:
            case None:
                return set(re.findall(r"^def +(\w+)", self.text, re.M))
            case ast.ImportFrom(module, aliases) if module == MODULE:  # the file has those already
                return {alias.asname for alias in aliases if alias.asname}
        symbols = self.scope.get_symbols()
        return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}

    @cached_property
    def changes(self) -> set[str]:
        """The names whose values it alters, as in `a[0] = 1`, `a.append(1)` or `a = 2 * a`."""
        if self.tree is None or isinstance(self.node, ast.FunctionDef | ast.ClassDef):
            return set()
        if isinstance(self.node, ast.Assign) and self.makes.intersection(self.uses):
            return self.makes.intersection(self.uses)
        return {name for node in ast.walk(self.tree) if (name := changed_by(node))}

    @cached_property
    def uses(self) -> list[str]:
        return sorted(set(global_names(self.scope)))

    @property
    def imports(self) -> list[str]:
        """An import statement, written as one for each name."""
        match self.tree:
            case ast.Module([ast.Import(aliases) | ast.ImportFrom(_, aliases)]):
                head = ast.unparse(self.tree).partition("import ")[0]
                return [f"{head}import {ast.unparse(alias)}" for alias in aliases]
        return []

    @property
    def is_labelled(self) -> bool:
        return LABEL in self.text

    @property
    def is_stub(self) -> bool:
        match self.node:
            case ast.FunctionDef(body=[ast.Raise() as last] | [ast.Expr(), ast.Raise() as last]):
                return "NotImplementedError" in ast.unparse(last)
        return False

    @property
    def is_own_work(self) -> bool:
        return not (self.is_stub or self.is_labelled)

    def means(self, other: "Statement") -> bool:
        """Layout and comments aside, the two are the same."""
        return bool(self.tree and other.tree and ast.dump(self.tree) == ast.dump(other.tree))


def changed_by(node: ast.AST) -> str | None:
    match node:
        case ast.Subscript(ast.Name(name), _, ast.Store()):
            return name
        case ast.Attribute(ast.Name(name), _, ast.Store()):
            return name
        case ast.AugAssign(ast.Name(name)):
            return name
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            return name
    return None


def global_names(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in scope.get_symbols() if s.is_referenced() and s.is_global())
    for inner in scope.get_children():
        yield from global_names(inner)


@lru_cache(200)
def statements_in(code: str) -> list[Statement]:
    """Each begins at the left margin, and runs on until it can be read."""
    lines = code.split("\n")
    beginnings = [n for n, line in enumerate(lines) if MAY_BEGIN_A_STATEMENT.match(line)]
    beginnings = [n for n in beginnings if not (n and lines[n - 1].startswith("@"))]
    statements: list[Statement] = []
    for place, start in enumerate(beginnings):
        if statements and start < statements[-1].end:
            continue
        ends = [*beginnings[place + 1 : place + MOST_FALSE_BEGINNINGS], len(lines)]
        longer_and_longer = (between(lines, start, end) for end in ends)
        readable = (statement for statement in longer_and_longer if statement.tree)
        statements.append(next(readable, between(lines, start, ends[0])))
    return statements


def between(lines: list[str], start: int, end: int) -> Statement:
    """Blank lines at its end, and comments at the margin, belong to whatever comes next."""
    while not lines[end - 1].strip() or lines[end - 1].startswith("#"):
        end -= 1
    return Statement("\n".join(lines[start:end]), start)


def by_name(statements: Iterable[Statement]) -> dict[str, Statement]:
    """The last statement that makes a name is the one that counts."""
    return {name: statement for statement in statements for name in statement.makes}


def own_names(statements: Iterable[Statement]) -> set[str]:
    return {name for name, maker in by_name(statements).items() if maker.is_own_work}


def labelled(function: Statement) -> Statement:
    head, _, body = function.text.partition("\n")
    return Statement(f"{head}  {LABEL}\n{body}")


def as_stub(function: Statement) -> Statement:
    """Its head and its docstring."""
    assert isinstance(function.node, ast.FunctionDef)
    below = function.node.body[0]
    end = below.end_lineno if ast.get_docstring(function.node) else below.lineno - 1
    head = function.text.split("\n")[:end]
    return Statement("\n".join([*head, " " * below.col_offset + "raise NotImplementedError"]))
