"""Instantiates each class of which the program has no instance."""

from __future__ import annotations

import contextlib
import inspect
from typing import Any

from noughts_guards import ModuleStub, limit_cpu_time
from noughts_values import Json, decode_value, is_scalar


def get_required_parameters(cls: type) -> list[str]:
    try:
        parameters = inspect.signature(cls).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        parameter.name
        for parameter in parameters
        if parameter.default is parameter.empty and parameter.kind < parameter.VAR_POSITIONAL
    ]


def list_members(instance: Any) -> list[str]:
    return [name for name in dir(instance) if not name.startswith("__")]


class InstanceFactory:
    def __init__(
        self, outlines: list[Json], global_values: dict[str, Any], timeout_seconds: float
    ) -> None:
        self.flows = [flow for outline in outlines for flow in outline["flows"]]
        self.uses = [use for outline in outlines for use in outline["uses"]]
        self.global_values, self.timeout_seconds = global_values, timeout_seconds
        self.guessed_paths: list[str] = []

    def infer_argument(
        self, cls: type, index: int, name: str, instances: dict[str, Any]
    ) -> list[Any]:
        """Infers the argument for parameter `name`, at `index` in the constructor of `cls`.

        Returns a list of one value, or an empty list if unknown. The value is what the program
        itself passes, or else the one of `instances` with the most required members, or else an
        empty board.
        """
        symbols = {f"{cls.__name__}/{index}", f"{cls.__name__}/{name}"}
        for term in (term for term, target in self.flows if target in symbols):
            value = (
                decode_value(term["value"])
                if "value" in term
                else self.global_values.get(term["symbol"])
            )
            if value is not None and not callable(value):
                return [value]
        symbols |= {target for term, target in self.flows if term.get("symbol") in symbols}
        uses = {usage for symbol, usage in self.uses if symbol in symbols | {name}}
        required_members = {usage[1:] for usage in uses if usage.startswith(".")}
        best_match = max(
            instances.values(),
            key=lambda instance: len(required_members & {*list_members(instance)}),
            default=None,
        )
        if best_match is not None and required_members & {*list_members(best_match)}:
            return [best_match]
        if uses & {"indexed", "matrix"}:
            return [[[" "] * 3 for _ in range(3)] if "nested" in uses else [" "] * 9]
        return []

    def create_instance(self, cls: type, instances: dict[str, Any]) -> tuple[str, Any]:
        """Returns the path and a new instance of `cls`, whose arguments may be among `instances`.

        A constructor that starts the game times out, but has set its fields by then.
        """
        parameter_names = get_required_parameters(cls)
        inferred_arguments = [
            self.infer_argument(cls, *parameter, instances)
            for parameter in enumerate(parameter_names)
        ]
        for fallback_values in (
            "OX" * len(parameter_names),
            [3] * len(parameter_names),
            [ModuleStub()] * len(parameter_names),
        ):
            unused_fallbacks = iter(fallback_values)
            arguments = [
                argument[0] if argument else next(unused_fallbacks)
                for argument in inferred_arguments
            ]
            instance: Any = object.__new__(cls)
            with contextlib.suppress(BaseException), limit_cpu_time(self.timeout_seconds):
                instance.__init__(*arguments)
                break
            if all(inferred_arguments):
                break
        argument_labels = (
            repr(value) if is_scalar(value) else name
            for name, value in zip(parameter_names, arguments)
        )
        path = f"{cls.__name__}({', '.join(argument_labels)})"
        guess_count = sum(not argument for argument in inferred_arguments)
        is_guess_a_mark = isinstance(fallback_values, str)
        if guess_count > 1 or (guess_count == 1 and not is_guess_a_mark):
            self.guessed_paths.append(path)
        return path, instance
