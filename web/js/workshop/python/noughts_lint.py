"""Finds beginners' code that is valid but probably unintended.

A warning says what the code does. It is named as the cause of a failure only if it has a fix, and
the judge confirms that the fixed code passes.
"""

import ast
import builtins
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from noughts_monitor import SEARCH_FUNCTION_NAMES

MUTATING_METHODS = {"append", "extend", "insert", "remove", "sort", "reverse", "clear", "add"}
STEP_NAMES = {"final_score", "computer_move", *SEARCH_FUNCTION_NAMES}
MUTABLE_NODES = (ast.List, ast.Dict, ast.Set, ast.Call)

# Nodes, each with the source text that replaces it.
type Fix = list[tuple[ast.stmt | ast.expr, str]]


@dataclass
class LintWarning:
    node: ast.stmt | ast.expr
    key: str
    args: dict[str, str]
    fix: Fix | None = None


def list_functions(tree: ast.AST) -> list[ast.FunctionDef]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]


def list_assigned_names(function: ast.FunctionDef) -> list[ast.Name]:
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    return [name for name in names if isinstance(name.ctx, ast.Store)]


def get_modified_name(node: ast.AST) -> str | None:
    """Returns `a` for an assignment to `a[i]` or `a.b`, and for a call such as `a.append(x)`."""
    match node:
        case (
            ast.Subscript(value=target, ctx=ast.Store())
            | ast.Attribute(value=target, ctx=ast.Store())
        ):
            pass
        case ast.Call(func=ast.Attribute(value=target, attr=method)) if method in MUTATING_METHODS:
            pass
        case _:
            return None
    while isinstance(target, ast.Subscript | ast.Attribute):
        target = target.value
    return target.id if isinstance(target, ast.Name) else None


def list_mutable_defaults(function: ast.FunctionDef) -> list[tuple[str, ast.expr]]:
    """Returns each parameter whose default value the function may modify, with that value."""
    modified_names = {get_modified_name(node) for node in ast.walk(function)}
    defaults = zip(reversed(function.args.args), reversed(function.args.defaults), strict=False)
    return [
        (parameter.arg, default)
        for parameter, default in defaults
        if isinstance(default, MUTABLE_NODES) and parameter.arg in modified_names
    ]


@functools.lru_cache(maxsize=16)
def has_shared_state(text: str) -> bool:
    """Whether a function may write to data that outlives its call."""
    for function in list_functions(ast.parse(text)):
        nodes = list(ast.walk(function))
        local_names = {None, *(name.id for name in list_assigned_names(function))}
        local_names |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        if list_mutable_defaults(function) or any(
            isinstance(node, ast.Global) or get_modified_name(node) not in local_names
            for node in nodes
        ):
            return True
    return False


def check_function(function: ast.FunctionDef, function_names: set[str]) -> Iterator[LintWarning]:
    nodes = list(ast.walk(function))
    parameter_names = [parameter.arg for parameter in function.args.args]
    called_names = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
    for variable in list_assigned_names(function):
        if variable.id in called_names and (
            variable.id in function_names or hasattr(builtins, variable.id)
        ):
            yield LintWarning(variable, "slip.hidden", {"name": variable.id})
    for name, default in list_mutable_defaults(function):
        first = function.body[0]
        setup = f"{name} = {ast.unparse(default)} if {name} is None else {name}"
        body = f"{setup}\n{ast.unparse(first)}".replace("\n", "\n" + " " * first.col_offset)
        fix: Fix = [(default, "None"), (first, body)]
        yield LintWarning(default, "pitfall.default", {"name": name}, fix)
    if function.name in SEARCH_FUNCTION_NAMES and "depth" in "".join(parameter_names[1:2]).lower():
        yield LintWarning(function, "pitfall.order", {"name": parameter_names[1]})
    modified_names = {get_modified_name(node) for node in nodes}
    for node in nodes:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Name(id=original) as value) if (
                name in modified_names
            ):
                names = {"name": name, "original": original}
                yield LintWarning(node, "pitfall.alias", names, [(value, f"{original}.copy()")])
            case ast.Global(names=shared_names):
                for name in shared_names:
                    others = [other for other in shared_names if other != name]
                    statement = f"global {', '.join(others)}" if others else "pass"
                    yield LintWarning(node, "slip.shared", {"name": name}, [(node, statement)])
                joined_names = {"names": ", ".join(shared_names)}
                yield LintWarning(node, "slip.all-shared", joined_names, [(node, "pass")])
            case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[value])):
                yield LintWarning(node, "slip.print", {}, [(node, f"return {ast.unparse(value)}")])
            case ast.Expr(
                value=ast.Call(func=ast.Name())
                | ast.Name()
                | ast.IfExp()
                | ast.UnaryOp()
                | ast.Constant(value=int()) as value
            ):
                yield LintWarning(
                    node, "slip.discarded", {}, [(node, f"return {ast.unparse(value)}")]
                )


def check_node(node: ast.AST, result_names: set[str]) -> Iterator[LintWarning]:
    """`result_names` are the expressions that hold a result of `final_score`."""
    match node:
        case ast.BinOp(
            left=ast.List(elts=[ast.List() | ast.BinOp(left=ast.List()) as row]),
            op=ast.Mult(),
            right=count,
        ):
            fix = f"[{ast.unparse(row)} for _ in range({ast.unparse(count)})]"
            yield LintWarning(node, "pitfall.rows", {"code": fix}, [(node, fix)])
        case ast.Expr(value=ast.Compare(ops=[ast.Eq()])):
            yield LintWarning(node, "pitfall.compares", {})
        case ast.BoolOp(
            op=ast.Or(), values=[ast.Compare(), ast.Constant(value=str() | int()) as constant, *_]
        ):
            yield LintWarning(node, "pitfall.or", {"text": ast.unparse(constant)})
        case ast.BoolOp(
            op=ast.And(), values=[ast.Subscript(), ast.Subscript(), ast.Compare(ops=[ast.Eq()])]
        ):
            yield LintWarning(node, "pitfall.and", {})
        case ast.Compare(comparators=[*_, ast.Constant(value="0" | "o" | "x" | " " as mark)]):
            yield LintWarning(node, "pitfall.mark", {"text": f'"{mark}"'})
        case ast.Assign(value=ast.Attribute(attr="copy")):
            yield LintWarning(node, "pitfall.uncalled", {})
        case (
            ast.Assign(value=ast.Call(func=ast.Attribute(attr=method)))
            | ast.Return(value=ast.Call(func=ast.Attribute(attr=method)))
        ) if method in MUTATING_METHODS:
            yield LintWarning(node, "pitfall.in-place", {"name": method})
        case ast.For(target=ast.Name(id=name), iter=ast.Name(id=sequence)) if (
            f"{sequence}[{name}]" in ast.unparse(node)
        ):
            yield LintWarning(node, "pitfall.for-of", {"name": name})
        case ast.If(test=ast.UnaryOp(op=ast.Not(), operand=test) | test) if (
            ast.unparse(test) in result_names
        ):
            yield LintWarning(node, "pitfall.zero", {})


def list_result_names(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.Assign(targets=[target], value=ast.Call(func=ast.Name(id="final_score"))):
                names.add(ast.unparse(target))
            case ast.Call(func=ast.Name(id="final_score")):
                names.add(ast.unparse(node))
    return names


def check_definitions(tree: ast.Module, earlier_names: set[str]) -> Iterator[LintWarning]:
    names: set[str] = set()
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            if node.name in names | earlier_names:
                key = "pitfall.twice" if node.name in names else "pitfall.redefined"
                yield LintWarning(node, key, {"name": node.name})
            names.add(node.name)


def apply_fix(text: str, fix: Fix) -> str:
    """The nodes of `fix` must be in source order. Their columns count UTF-8 bytes."""
    source = text.encode()
    lines = source.splitlines(keepends=True)
    for node, replacement in reversed(fix):
        start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
        end = sum(map(len, lines[: (node.end_lineno or 1) - 1])) + (node.end_col_offset or 0)
        source = source[:start] + replacement.encode() + source[end:]
    return source.decode()


def find_warnings(text: str, earlier_texts: list[str]) -> list[dict[str, Any]]:
    """Returns the warnings about a step's `text`, in source order."""
    tree = ast.parse(text)
    statements = [node for earlier in earlier_texts for node in ast.parse(earlier).body]
    earlier_names = {node.name for node in statements if isinstance(node, ast.FunctionDef)}
    functions, result_names = list_functions(tree), list_result_names(tree)
    function_names = {*STEP_NAMES, *earlier_names, *(function.name for function in functions)}
    warnings = [
        *check_definitions(tree, earlier_names),
        *(
            warning
            for function in functions
            for warning in check_function(function, function_names)
        ),
        *(warning for node in ast.walk(tree) for warning in check_node(node, result_names)),
    ]
    return [
        {
            "text": {"key": warning.key, "args": warning.args},
            "line": warning.node.lineno,
            "fixedText": warning.fix and apply_fix(text, warning.fix),
        }
        for warning in sorted(warnings, key=lambda warning: warning.node.lineno)
    ]
