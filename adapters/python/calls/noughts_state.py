"""A loaded program's variables, objects and functions, each under a path such as `game.board`."""

from __future__ import annotations

import contextlib
import dis
import enum
import inspect
import re
import types
from typing import Any, Callable

from noughts_guards import ModuleStub, limit_cpu_time
from noughts_instances import InstanceFactory, get_required_parameters, list_members
from noughts_values import (
    NAMED_VALUES,
    Json,
    encode_value,
    get_board_cells,
    get_fields,
    is_numpy,
    is_scalar,
)

MAX_DEPTH = 3
# A longer container is assumed to be a lookup table, which no move modifies.
MAX_RESTORED_LENGTH = 100
INITIALIZER_PATTERN = re.compile("setup|init|start|reset|new_?game", re.IGNORECASE)


class State:
    def __init__(
        self, modules: list[types.ModuleType], outlines: list[Json], timeout_seconds: float
    ):
        self.modules, self.outlines = modules, outlines
        self.variables: dict[str, tuple[Any, str]] = {}
        self.objects: dict[str, Any] = {}
        self.callables: dict[str, Any] = {}
        self.snapshot: list[tuple[Any, Any]] = []
        self.cache_clearers: list[Callable[[], None]] = []
        self.declare_globals(timeout_seconds)
        for module in modules:
            prefix = f"{module.__name__}." if module is not modules[0] else ""
            self.register_members(vars(module), vars(module), prefix, 0)
        global_values = {name: value for module in modules for name, value in vars(module).items()}
        factory = InstanceFactory(outlines, global_values, timeout_seconds)
        for cls in sorted(
            self.get_classes(global_values), key=lambda cls: len(get_required_parameters(cls))
        ):
            if not any(type(instance) is cls for instance in self.objects.values()):
                with contextlib.suppress(TypeError):
                    self.add_object(*factory.create_instance(cls, self.objects), 0)
        self.guessed_paths = factory.guessed_paths
        NAMED_VALUES.update(self.objects)

    def is_program_class(self, cls: type) -> bool:
        is_data = not issubclass(cls, (enum.Enum, BaseException))
        return is_data and any(cls.__module__ == module.__name__ for module in self.modules)

    def get_classes(self, global_values: dict[str, Any]) -> list[type]:
        return [
            value
            for value in global_values.values()
            if isinstance(value, type) and self.is_program_class(value)
        ]

    def declare_globals(self, timeout_seconds: float) -> None:
        """Defines the globals that only functions assign: by calling an initializer, or else as
        `None`.
        """
        for module in self.modules:
            scope = vars(module)
            for outline in self.outlines:
                code = getattr(scope.get(outline["name"]), "__code__", None)
                instructions = (
                    dis.get_instructions(code) if isinstance(code, types.CodeType) else iter(())
                )
                stored_names = [
                    instruction.argval
                    for instruction in instructions
                    if instruction.opname == "STORE_GLOBAL"
                ]
                unset_names = [name for name in stored_names if scope.get(name) is None]
                if (
                    unset_names
                    and not outline["required_parameter_count"]
                    and INITIALIZER_PATTERN.search(outline["name"])
                ):
                    with contextlib.suppress(BaseException), limit_cpu_time(timeout_seconds):
                        scope[outline["name"]]()
                for name in unset_names:
                    scope.setdefault(name, None)

    def add_object(self, path: str, instance: Any, depth: int) -> None:
        if any(instance is registered for registered in self.objects.values()):
            return
        self.objects[path] = instance
        members = {
            name: inspect.getattr_static(instance, name, None) for name in list_members(instance)
        }
        members.update(get_fields(instance))
        for name, member in members.items():
            if isinstance(member, (staticmethod, classmethod)) or callable(member):
                members[name] = getattr(instance, name)
        self.register_members(instance, members, f"{path}.", depth + 1)

    def register_members(
        self, container: Any, members: dict[str, Any], prefix: str, depth: int
    ) -> None:
        self.save_container(container if isinstance(container, dict) else get_fields(container))
        for name, value in list(members.items()):
            if not isinstance(name, str) or name.startswith("__") or isinstance(value, ModuleStub):
                continue
            path = prefix + name
            if self.is_program_class(type(value)) or isinstance(value, types.SimpleNamespace):
                if depth < MAX_DEPTH:
                    self.add_object(path, value, depth)
            elif is_scalar(value) or is_numpy(value) or isinstance(value, (list, tuple, set, dict)):
                self.add_variable(path, container, name, value, depth)
            elif callable(value) and not isinstance(value, type):
                self.add_function(path, value)

    def add_variable(self, path: str, container: Any, name: str, value: Any, depth: int) -> None:
        self.variables[path] = container, name
        is_record = isinstance(value, dict) and len(value) <= MAX_RESTORED_LENGTH
        if is_record and depth < MAX_DEPTH and any(map(get_board_cells, value.values())):
            self.objects[path] = value
            self.register_members(value, value, f"{path}.", depth + 1)
        elif isinstance(value, (dict, set)) and not value:
            self.cache_clearers.append(value.clear)
        elif isinstance(value, (list, dict, set)) and len(value) <= MAX_RESTORED_LENGTH:
            self.save_container(value)

    def add_function(self, path: str, function: Any) -> None:
        if hasattr(function, "cache_clear"):
            self.cache_clearers.append(function.cache_clear)
        unwrapped = inspect.unwrap(getattr(function, "__func__", function))
        for cell in getattr(function, "__closure__", None) or ():
            with contextlib.suppress(ValueError):
                unwrapped = self.inspect_closure_value(cell.cell_contents, unwrapped)
        code = getattr(unwrapped, "__code__", None)
        if not code:
            return
        for outline in self.outlines:
            if (outline["file"], outline["line"]) == (code.co_filename, code.co_firstlineno):
                outline.setdefault("path", path)
                self.callables[path] = function
                for default in unwrapped.__defaults__ or ():
                    if isinstance(default, dict) and not default:
                        self.cache_clearers.append(default.clear)

    def inspect_closure_value(self, content: Any, unwrapped: Any) -> Any:
        """Returns the wrapped function if the closure value `content` is one, and otherwise
        `unwrapped`.

        A learner's decorator often closes over a cache too, so an empty dict is registered as one.
        """
        if isinstance(content, dict) and not content:
            self.cache_clearers.append(content.clear)
        return content if isinstance(content, types.FunctionType) else unwrapped

    def save_container(self, container: Any) -> None:
        self.snapshot.append((container, container.copy()))

    def restore_snapshot(self) -> None:
        """Undoes the changes of earlier calls, except those to caches."""
        for container, content in self.snapshot:
            if isinstance(container, list):
                container[:] = content
                continue
            if len(container) != len(content) or isinstance(container, set):
                container.clear()
            container.update(content)

    def clear_caches(self) -> None:
        for clear_cache in self.cache_clearers:
            clear_cache()

    def get_variable(self, path: str) -> Any:
        container, name = self.variables[path]
        return (
            container.get(name) if isinstance(container, dict) else getattr(container, name, None)
        )

    def set_variable(self, path: str, value: Any) -> None:
        container, name = self.variables[path]
        if isinstance(container, dict):
            container[name] = value
        else:
            object.__setattr__(container, name, value)

    def fill_board(self, path: str, board: Any) -> Any:
        """Stores `board` at `path`, in place if possible, since a default argument may alias it."""
        current_board = self.get_variable(path)
        if isinstance(current_board, list) and isinstance(board, list):
            current_board[:] = board
        elif isinstance(current_board, dict) and isinstance(board, dict):
            current_board.update(board)
        elif is_numpy(current_board) and is_numpy(board) and current_board.shape == board.shape:
            current_board[...] = board
        else:
            self.set_variable(path, board)
        return self.get_variable(path)

    def describe_state(self) -> Json:
        def get_member_names(instance: Any) -> list[str]:
            return (
                list(map(str, instance)) if isinstance(instance, dict) else list_members(instance)
            )

        return {
            "functions": self.outlines,
            "variables": [
                {"path": path, "symbol": name, "value": encode_value(self.get_variable(path))}
                for path, (_, name) in self.variables.items()
            ],
            "objects": [
                {
                    "path": path,
                    "members": get_member_names(instance),
                    "has_guessed_arguments": path in self.guessed_paths,
                }
                for path, instance in self.objects.items()
            ],
        }
