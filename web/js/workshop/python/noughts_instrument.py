"""Instruments a step's syntax tree to report its calls, loops and writes to a `Monitor`."""

import ast
from typing import Any, cast

MONITOR_NAME = "__monitor__"
STEP_COUNT = 4


def encode_location(step_index: int, line: int) -> int:
    return line * STEP_COUNT + step_index


def call_monitor(node: ast.expr | ast.stmt, method: str, *args: Any) -> ast.expr:
    """Returns a call of the monitor's `method`, at the first line of `node`.

    Each of `args` is an expression, or the value of a constant.
    """
    position: dict[str, Any] = {"lineno": node.lineno, "col_offset": 0}
    monitor = ast.Name(MONITOR_NAME, ast.Load(), **position)
    operands = [arg if isinstance(arg, ast.expr) else ast.Constant(arg, **position) for arg in args]
    return ast.Call(
        ast.Attribute(monitor, method, ast.Load(), **position), operands, [], **position
    )


def create_statement(expression: ast.expr) -> ast.stmt:
    return ast.copy_location(ast.Expr(expression), expression)


class Instrumenter(ast.NodeTransformer):
    def __init__(self, step_index: int) -> None:
        self.step_index = step_index

    def locate(self, node: ast.expr | ast.stmt) -> int:
        return encode_location(self.step_index, node.lineno)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.generic_visit(node)
        end_location = encode_location(self.step_index, node.end_lineno or node.lineno)
        node.body.append(create_statement(call_monitor(node, "record_end", end_location)))
        # The innermost decorator receives the function itself.
        node.decorator_list.append(call_monitor(node, "create_tracer", node.name))
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        name = node.value.id if isinstance(node.value, ast.Name) else None
        node.value = call_monitor(node, "record_return", node.value, self.locate(node), name)
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        self.generic_visit(node)
        target, value, location = node.targets[0], node.value, self.locate(node)
        if isinstance(target, ast.Name) and isinstance(value, ast.Lambda):
            value.body = call_monitor(value.body, "record_return", value.body, location, None)
            node.value = call_monitor(node, "trace_function", target.id, value)
        elif isinstance(target, ast.Name) and not isinstance(value, ast.Subscript):
            node.value = call_monitor(node, "record_assignment", value, location, target.id)
        elif (
            isinstance(target, ast.Subscript)
            and isinstance(target.value, ast.Name)
            and not isinstance(target.slice, ast.Slice | ast.Tuple)
        ):
            target.slice = call_monitor(node, "record_write", target.value, target.slice, location)
        return node

    def visit_For(self, node: ast.For) -> list[ast.stmt]:
        self.generic_visit(node)
        node.iter = call_monitor(node, "count_iterations", node.iter, self.locate(node))
        return [node, create_statement(call_monitor(node, "record_loop_exit", self.locate(node)))]

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.generic_visit(node)
        counter_name = f"__counter_{node.lineno}__"
        target = ast.copy_location(ast.Name(counter_name, ast.Store()), node)
        counter = call_monitor(node, "create_loop_counter", self.locate(node))
        count_iteration = ast.Call(ast.Name(counter_name, ast.Load()), [], [])
        node.body.insert(
            0, ast.fix_missing_locations(ast.copy_location(ast.Expr(count_iteration), node))
        )
        return [
            ast.copy_location(ast.Assign([target], counter), node),
            node,
            create_statement(call_monitor(node, "record_loop_exit", self.locate(node))),
        ]

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        location = self.locate(node.iter)
        node.iter = call_monitor(node.iter, "count_comprehension", node.iter, location)
        return node


def instrument_step(tree: ast.Module, step_index: int) -> ast.Module:
    """Modifies `tree`, and returns it."""
    return cast(ast.Module, Instrumenter(step_index).visit(tree))
