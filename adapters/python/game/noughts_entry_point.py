"""Finds the code that starts the game in a Python script or notebook."""

from __future__ import annotations

import ast
from typing import Any, cast

DEFINITION_NODES = (ast.FunctionDef, ast.ClassDef)


def collect_names(node: ast.AST) -> set[str]:
    return {getattr(child, "id", getattr(child, "attr", "")) for child in ast.walk(node)}


def compute_closure(start_names: set[str], edges: set[tuple[str, str]]) -> set[str]:
    """Returns `start_names` and every name reachable from them along `(source, target)` `edges`."""
    names = set(start_names)
    while True:
        new_names = {target for source, target in edges if source in names} - names
        if not new_names:
            return names
        names |= new_names


def find_input_functions(tree: ast.Module) -> set[str]:
    """Returns "input" and the names of the functions in `tree` that transitively reference it."""
    edges = {
        (name, node.name)
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
        for name in collect_names(node)
    }
    return compute_closure({"input"}, edges)


def find_uncalled_entry_point(tree: ast.Module) -> str | None:
    """Returns the only function that reads input, needs no arguments and is never called, or
    `None`.
    """
    input_functions = find_input_functions(tree)
    candidates = [
        node.name
        for node in tree.body
        if isinstance(node, ast.FunctionDef)
        and node.name in input_functions
        and len(node.args.args) == len(node.args.defaults)
        and not any(node.name in collect_names(other) for other in tree.body if other is not node)
    ]
    return candidates[0] if len(candidates) == 1 else None


def find_reachable_names(node: ast.AST, tree: ast.Module) -> set[str]:
    """Returns the names that `node` references, directly or through the definitions in `tree`."""
    edges = {
        (child.name, name)
        for child in tree.body
        if isinstance(child, DEFINITION_NODES)
        for name in collect_names(child)
    }
    return compute_closure(collect_names(node), edges)


def extract_notebook_game(tree: ast.Module) -> None:
    """Removes a notebook's trial runs and other exercises from `tree`.

    The game is the last input statement that reaches a recursive function. Before the last
    definition that precedes it, other input statements are removed, and an exception aborts only
    its own statement, as in a notebook.
    """
    input_functions = find_input_functions(tree)
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    recursive_functions = {node.name for node in functions if node.name in collect_names(node)}
    input_statements = [
        node
        for node in tree.body
        if not isinstance(node, (*DEFINITION_NODES, ast.Assign))
        and collect_names(node) & input_functions
    ]
    if not input_statements:
        return
    game_statement = max(
        reversed(input_statements),
        key=lambda node: bool(find_reachable_names(node, tree) & recursive_functions),
    )
    required_names = find_reachable_names(game_statement, tree)
    preceding_statements = tree.body[: tree.body.index(game_statement)]
    last_definition_index = max(
        (
            index
            for index, node in enumerate(preceding_statements)
            if isinstance(node, DEFINITION_NODES)
        ),
        default=0,
    )

    def is_part_of_game(node: ast.stmt) -> bool:
        if isinstance(node, ast.Assign) and collect_names(node) & input_functions:
            return any(collect_names(target) & required_names for target in node.targets)
        return node not in input_statements

    tree.body[:last_definition_index] = map(
        suppress_exceptions, filter(is_part_of_game, tree.body[:last_definition_index])
    )


def suppress_exceptions(node: ast.stmt) -> ast.stmt:
    """Wraps `node` in `try`, unless it is a definition or an import: a missing package must be
    reported.
    """
    if isinstance(node, (*DEFINITION_NODES, ast.Import, ast.ImportFrom)):
        return node
    try_statement: Any = ast.parse("try: pass\nexcept Exception: pass").body[0]
    try_statement.body = [node]
    return cast(ast.stmt, try_statement)
