"""Extracts each function's outline: how it uses its names. See docs/internals/call-protocol.md."""

from __future__ import annotations

import ast
import enum
from typing import Any, Iterator

from noughts_values import Json, encode_value, get_board_cells, is_scalar

CELL_SYMBOL, UNKNOWN_SYMBOL = "[]", "?"
DEFINITION_NODES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
LOOP_NODES = (
    ast.For,
    ast.While,
    ast.ListComp,
    ast.SetComp,
    ast.DictComp,
    ast.GeneratorExp,
    ast.Lambda,
)
COPY_FUNCTIONS = {"copy", "deepcopy", "list", "tuple"}
READ_FUNCTIONS = {
    "len",
    "enumerate",
    "zip",
    "sum",
    "join",
    "count",
    "index",
    "keys",
    "values",
    "items",
}
MUTATING_METHODS = {"append", "remove", "pop", "add", "insert", "extend", "discard"}
# An expression that calls only these can be evaluated without running the program.
PURE_FUNCTIONS = {"float", "int", "str", "list", "range", "zeros", "full", "array", "fromkeys"}


def walk_scope(node: ast.AST, is_in_loop: bool = False) -> Iterator[tuple[ast.AST, bool]]:
    """Yields each descendant of `node` and whether it is in a loop. Skips definition bodies."""
    for child in ast.iter_child_nodes(node):
        yield child, is_in_loop
        if not isinstance(child, DEFINITION_NODES):
            yield from walk_scope(child, is_in_loop or isinstance(child, LOOP_NODES))


def get_name(node: ast.AST) -> str:
    """Returns "name" for `name`, `a.name` or `a["name"]`, and "" for any other `node`."""
    if isinstance(node, ast.Subscript):
        key = getattr(get_index(node), "value", None)
        return key if isinstance(key, str) and len(key) > 1 and key.isidentifier() else ""
    return str(getattr(node, "id", getattr(node, "attr", "")))


def get_index(node: ast.Subscript) -> Any:
    """Returns the index expression of `node`, which Python 3.8 wraps in an `ast.Index`."""
    index: Any = node.slice
    return index.value if type(index).__name__ == "Index" else index


class Outline:
    """The facts about one function, or about the top level, for which `name` is empty."""

    def __init__(
        self, node: Any, name: str, outer_symbols: dict[str, str], module_globals: dict[str, Any]
    ):
        self.name, self.module_globals = name, module_globals
        nodes = list(walk_scope(node))
        nonlocal_names = {
            declared_name
            for child, _ in nodes
            for declared_name in getattr(child, "names", ())
            if type(declared_name) is str
        }
        bound_names = {child.arg for child, _ in nodes if isinstance(child, ast.arg)} | {
            child.id
            for child, _ in nodes
            if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store)
        }
        self.locals = bound_names - nonlocal_names if name else set()
        self.symbols = {**outer_symbols, **{local: f"{name}/{local}" for local in self.locals}}
        kinds = ("read_names", "loop_read_names", "assigned_names", "flows", "comparisons", "uses")
        self.facts: dict[str, dict[str, Json]] = {kind: {} for kind in kinds}
        for child, is_in_loop in nodes:
            self.record_name(child, is_in_loop)
            getattr(self, f"visit_{type(child).__name__}", lambda _: None)(child)

    def add_fact(self, kind: str, fact: Json) -> None:
        self.facts[kind][repr(fact)] = fact

    def evaluate_constant(self, node: Any) -> list[Json]:
        """Returns a list of the one term for `node` if it is a constant scalar or board, or else
        [].
        """
        descendants = list(ast.walk(node))
        stored_names = {
            descendant.id
            for descendant in descendants
            if isinstance(descendant, ast.Name) and isinstance(descendant.ctx, ast.Store)
        }
        for descendant in descendants:
            is_local = (
                isinstance(descendant, ast.Name)
                and descendant.id in self.symbols
                and descendant.id not in stored_names
            )
            if (
                is_local
                or isinstance(descendant, ast.Call)
                and get_name(descendant.func) not in PURE_FUNCTIONS
            ):
                return []
        try:
            value = eval(compile(ast.Expression(node), "", "eval"), dict(self.module_globals))
        except BaseException:
            return []
        is_variable = get_name(node) and not isinstance(value, (float, enum.Enum))
        is_scalar_or_board = is_scalar(value) or get_board_cells(value)
        return [{"value": encode_value(value)}] if is_scalar_or_board and not is_variable else []

    def get_symbol(self, node: Any) -> str:
        if isinstance(node, ast.Name):
            return self.symbols.get(node.id, node.id)
        if isinstance(node, ast.Subscript) and isinstance(get_index(node), ast.Slice):
            return self.get_symbol(node.value)
        if isinstance(node, ast.Call):
            if get_name(node.func) not in COPY_FUNCTIONS:
                return f"{get_name(node.func)}()"
            return self.get_symbol(node.args[0] if node.args else getattr(node.func, "value", None))
        return get_name(node) or (
            CELL_SYMBOL if isinstance(node, ast.Subscript) else UNKNOWN_SYMBOL
        )

    def get_terms(self, node: Any) -> list[Json]:
        """Returns the possible values of the expression `node`, as constants or symbols."""
        if isinstance(node, ast.IfExp):
            return self.get_terms(node.body) + self.get_terms(node.orelse)
        is_never_constant = isinstance(node, ast.Subscript) or isinstance(
            getattr(node, "op", 0), ast.Not
        )
        return (not is_never_constant and self.evaluate_constant(node)) or [
            {"symbol": self.get_symbol(node)}
        ]

    def add_relation(self, kind: str, node: Any, symbol: str) -> None:
        for term in self.get_terms(node):
            self.add_fact(kind, [term, symbol])

    def add_use(self, node: Any, usage: str) -> None:
        if self.get_symbol(node) not in (CELL_SYMBOL, UNKNOWN_SYMBOL):
            self.add_fact("uses", [self.get_symbol(node), usage])

    def record_name(self, node: Any, is_in_loop: bool) -> None:
        name = get_name(node)
        if not name or isinstance(node, ast.Name) and name in self.locals:
            return
        is_store = isinstance(getattr(node, "ctx", None), ast.Store)
        self.add_fact("assigned_names" if is_store else "read_names", name)
        if is_in_loop and not is_store:
            self.add_fact("loop_read_names", name)

    def visit_Constant(self, node: ast.Constant) -> None:
        if isinstance(node.value, str) and len(node.value) < 2:
            self.add_relation("flows", node, UNKNOWN_SYMBOL)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        usage = (
            "indexed"
            if node.attr in READ_FUNCTIONS
            else "grown"
            if node.attr in MUTATING_METHODS
            else ""
        )
        self.add_use(node.value, usage or f".{node.attr}")

    def visit_Subscript(self, node: ast.Subscript) -> None:
        if get_name(node):
            return self.add_use(node.value, f".{get_name(node)}")
        base, index = node.value, get_index(node)
        if isinstance(base, ast.Subscript) and not get_name(base):
            base = base.value
            self.add_use(base, "nested")
        self.add_use(base, "matrix" if isinstance(index, ast.Tuple) else "indexed")
        if isinstance(node.ctx, ast.Store):
            self.add_use(base, "written")
        for descendant in ast.walk(index):
            self.add_use(descendant, "key")

    def visit_For(self, node: Any) -> None:
        self.add_use(node.iter, "indexed")
        self.add_fact("flows", [{"symbol": UNKNOWN_SYMBOL}, self.get_symbol(node.target)])

    visit_comprehension = visit_For

    def visit_If(self, node: Any) -> None:
        self.add_use(node.test, "tested")

    visit_IfExp = visit_While = visit_If

    def visit_BoolOp(self, node: ast.BoolOp) -> None:
        for value in node.values:
            self.add_use(value, "tested")

    def visit_UnaryOp(self, node: ast.UnaryOp) -> None:
        self.add_use(node.operand, "tested" if isinstance(node.op, ast.Not) else "negated")

    def record_increment(self, counter: Any, operator: ast.operator, step: Any) -> None:
        if getattr(step, "value", None) == 1 and isinstance(operator, (ast.Add, ast.Sub)):
            self.add_use(counter, "counted-up" if isinstance(operator, ast.Add) else "counted-down")

    def visit_BinOp(self, node: ast.BinOp) -> None:
        self.record_increment(node.left, node.op, node.right)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.record_increment(node.target, node.op, node.value)
        self.add_fact("flows", [{"symbol": UNKNOWN_SYMBOL}, self.get_symbol(node.target)])

    def visit_Compare(self, node: ast.Compare) -> None:
        for left, operator, right in zip(
            [node.left, *node.comparators], node.ops, node.comparators
        ):
            if isinstance(operator, (ast.Lt, ast.LtE, ast.Gt, ast.GtE)):
                self.add_use(left, "ordered")
                self.add_use(right, "ordered")
            elif isinstance(operator, (ast.In, ast.NotIn)):
                self.add_use(right, "indexed")
                self.add_relation("comparisons", left, CELL_SYMBOL)
            else:
                self.add_relation("comparisons", left, self.get_symbol(right))
                self.add_relation("comparisons", right, self.get_symbol(left))

    def record_assignment(self, target: Any, value: Any) -> None:
        if not isinstance(target, (ast.Tuple, ast.List)):
            return self.add_relation("flows", value, self.get_symbol(target))
        values = getattr(value, "elts", [])
        for index, element in enumerate(target.elts):
            element_value = (
                values[index] if index < len(values) else ast.Name(UNKNOWN_SYMBOL, ast.Load())
            )
            self.record_assignment(element, element_value)

    def visit_Assign(self, node: ast.Assign) -> None:
        for target in node.targets:
            self.record_assignment(target, node.value)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.record_assignment(node.target, node.value)

    def visit_Return(self, node: ast.Return) -> None:
        if node.value:
            self.add_relation("flows", node.value, f"{self.name}()")

    def visit_Call(self, node: ast.Call) -> None:
        callee = get_name(node.func)
        for index, argument in enumerate(node.args):
            self.add_relation("flows", argument, f"{callee}/{index}")
            if callee in READ_FUNCTIONS or callee in ("max", "min") and len(node.args) > 1:
                self.add_use(argument, "indexed" if callee in READ_FUNCTIONS else "ordered")
        for keyword in node.keywords:
            self.add_relation("flows", keyword.value, f"{callee}/{keyword.arg}")


def generate_outlines(
    node: Any,
    file: str,
    module_globals: dict[str, Any],
    outer_symbols: dict[str, str],
    class_name: str = "",
) -> Iterator[Json]:
    """Yields the outline of `node`, a module or a function, and of each function nested in it."""
    if not isinstance(node, ast.ClassDef):
        name = getattr(node, "name", "")
        outline = Outline(
            node, class_name if name == "__init__" else name, outer_symbols, module_globals
        )
        decorators = getattr(node, "decorator_list", [])
        is_bound = bool(class_name) and "staticmethod" not in map(get_name, decorators)
        parameters = [*node.args.posonlyargs, *node.args.args][is_bound:] if name else []
        yield {
            "name": outline.name,
            "parameters": [parameter.arg for parameter in parameters],
            "required_parameter_count": max(0, len(parameters) - len(node.args.defaults))
            if name
            else 0,
            "is_initializer": name in ("", "__init__"),
            "file": file,
            "line": min(getattr(header_node, "lineno", 0) for header_node in [node, *decorators]),
            **{kind: list(facts.values()) for kind, facts in outline.facts.items()},
        }
        outer_symbols = outline.symbols
    for child, _ in walk_scope(node):
        if isinstance(child, DEFINITION_NODES):
            is_class = isinstance(node, ast.ClassDef)
            yield from generate_outlines(
                child, file, module_globals, outer_symbols, node.name if is_class else ""
            )
