"""What each statement of a cell defines and uses, and which of them an answer needs."""

import ast
import builtins
import functools
import re
import symtable
import threading
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager

DEFINITION, IMPORT, CONSTANT, BLANK, SETTING, OTHER = range(6)
PARSING = threading.Lock()  # before Python 3.11.8, `ast.parse` fails if two threads are in it
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Statement:
    text: str
    kind: int  # a SETTING changes what imports find, or brings in names that cannot be listed
    binds: frozenset[str]
    amends: frozenset[str]  # as `table[0] = 1` and `table.append(1)` amend `table`
    uses: frozenset[str]


def _kind(node: ast.stmt, text: str) -> int:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return DEFINITION
        case ast.Import() | ast.ImportFrom():
            return SETTING if node.names[0].name == "*" else IMPORT
        case ast.Assign([ast.Name()], ast.Constant(value)):
            return BLANK if value is ... else CONSTANT
    return SETTING if re.match(r"sys\.path\b|get_ipython.{,30}'writefile'", text) else OTHER


def _globals(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in scope.get_symbols() if s.is_referenced() and s.is_global())
    for inner in scope.get_children():
        yield from _globals(inner)


def _amended(node: ast.stmt) -> Iterator[str]:
    for part in ast.walk(node):
        match part:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                yield name
            case ast.Attribute(ast.Name(name), ctx=ast.Store()):
                yield name
            case ast.Subscript(ast.Name(name), ctx=ast.Store()):
                yield name


def _statement(node: ast.stmt) -> Statement:
    scope = symtable.symtable(text := ast.unparse(node), "cell", "exec")
    binds = {s.get_name() for s in scope.get_symbols() if s.is_assigned() or s.is_imported()}
    kind = _kind(node, text)
    amends = () if kind == DEFINITION else _amended(node)
    return Statement(text, kind, frozenset(binds), frozenset(amends), frozenset(_globals(scope)))


@functools.lru_cache(maxsize=4096)
def split(source: str) -> tuple[Statement, ...]:
    """None of them, if the cell is not Python."""
    source = re.sub(r"\A\s*%%(time|capture)\b.*", "", source)
    with PARSING, warnings.catch_warnings(action="ignore"):
        for plain in (str, TransformerManager().transform_cell):
            try:
                return tuple(map(_statement, ast.parse(plain(source)).body))
            except UNREADABLE:
                continue
    return ()


def bound(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.binds}


def used(statements: Iterable[Statement]) -> set[str]:
    return {name for statement in statements for name in statement.uses}


@dataclass(frozen=True)
class Line:
    """A statement in its place in a notebook."""

    statement: Statement
    cell: str
    given: bool  # it is as the instructor wrote it
    demo: bool


class Program:
    """A notebook's code without its tests. `answers` gives the cell of each name asked for."""

    def __init__(self, lines: Sequence[Line], answers: dict[str, str]) -> None:
        self._lines, self._answers = lines, answers
        given = (line.statement for line in lines if line.given and not line.demo)
        self._given = (bound(given) | set(vars(builtins))) - set(answers)

    def is_tidy(self) -> bool:
        """Whether the student's code only defines things, once each, so none can spoil another."""
        own = [line.statement for line in self._lines if not line.given and not line.demo]
        names = [name for each in own for name in each.binds]
        inert = all(s.kind < SETTING and not re.search(r"\.set_|\n +global ", s.text) for s in own)
        return inert and len(names) == len(set(names) - self._given)

    def _sources(self, name: str, latest: bool, before: int) -> list[int]:
        """The places of the statements that give a name its value, for one at `before`."""
        lines = self._lines
        binding = [n for n, line in enumerate(lines) if name in line.statement.binds]
        run = [n for n in binding if not lines[n].demo]
        if name in self._given:  # `sum = 0` is an accident, and `def sum` is not
            return [n for n in run if lines[n].given or lines[n].statement.kind <= IMPORT]
        if name in self._answers:
            run = [n for n in run if lines[n].statement.kind != BLANK] or run
            if not latest:
                run = [n for n in run if lines[n].cell == self._answers[name]]
            found = [n for n in run if lines[n].statement.kind == DEFINITION][-1:] or run
        else:
            run = run or binding  # a demo's, if nothing else will do
            found = run if latest else [n for n in run if n < before] or run[:1]
        if not found or lines[found[-1]].statement.kind == IMPORT:
            return found
        later = range(found[0], len(lines) if latest else before)
        return found + [n for n in later if name in lines[n].statement.amends and not lines[n].demo]

    def needed_for(self, names: Collection[str], latest: bool) -> list[str]:
        """Each answer as its own cell has it, or else as the notebook's last word on it."""
        lines = self._lines
        always = [n for n, line in enumerate(lines) if line.statement.kind == SETTING]
        waiting = [n for n in always if not lines[n].demo]
        waiting += [n for name in names for n in self._sources(name, latest, len(lines) * latest)]
        chosen: set[int] = set()
        while waiting:
            if (place := waiting.pop()) not in chosen:
                chosen.add(place)
                for name in lines[place].statement.uses:
                    waiting += self._sources(name, latest, place)
        return [lines[place].statement.text for place in sorted(chosen)]
