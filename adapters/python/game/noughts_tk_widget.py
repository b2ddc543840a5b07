"""A Tk widget's state, and the commands that read and change it."""

from __future__ import annotations

import re
from typing import Any, Callable, Iterator

import noughts_tcl as tcl

DEFAULT_OPTIONS = {"state": "normal", "background": "#d9d9d9", "foreground": "#000000", "width": 0}
DEFAULT_OPTIONS.update(height=0, onvalue=1, offvalue=0, borderwidth=0, highlightthickness=0)
ENTRY_KINDS = ("entry", "combobox", "spinbox")


class Interpreter:
    """The state that the widgets of one `Tk()` share."""

    def __init__(self) -> None:
        # Whether the display may have changed since the last frame.
        self.is_dirty = True
        self.widgets: dict[str, Widget] = {}
        self.commands: dict[str, Callable[..., Any]] = {}
        self.variables: dict[str, Any] = {}
        self.traces: dict[str, list[Any]] = {}
        self.bindings: dict[str, dict[str, str]] = {}

    def run_script(self, script: Any, *arguments: Any) -> Any:
        """Runs `script`, which is always a registered Python function's name and optional
        arguments.
        """
        name, *script_arguments = tcl.split_list(script) or ("",)
        return self.commands[name](*script_arguments, *arguments) if name in self.commands else ""

    def set_variable(self, name: Any, value: Any) -> None:
        self.is_dirty = True
        self.variables[str(name)] = tcl.to_tcl_value(value)
        # Tcl runs the most recently added trace first.
        for script in self.traces.get(str(name), [])[::-1]:
            self.run_script(script, str(name), "", "write")

    def bind_event(self, tag: Any, sequence: Any = None, script: Any = None) -> Any:
        scripts_by_event = self.bindings.setdefault(str(tag), {})
        if sequence is None:
            return tuple(event for event, script in scripts_by_event.items() if script)
        event = re.sub(r"^<(ButtonPress-|(?=\d>))", "<Button-", str(sequence))
        event = event.replace("<ButtonPress>", "<Button>")
        if script is None:
            return scripts_by_event.get(event, "")
        scripts_by_event[event] = (
            scripts_by_event.get(event, "") + script[1:] if script[:1] == "+" else script
        )
        return ""

    def get_script(self, tag: str, event: str) -> str:
        """Returns the script for `event` on `tag`. A button 1 binding overrides a generic one."""
        scripts_by_event = self.bindings.get(tag, {})
        return scripts_by_event.get(event) or scripts_by_event.get(event.replace("-1>", ">"), "")

    def is_bound_to_click(self, tag: str) -> bool:
        return any(self.get_script(tag, event) for event in ("<Button-1>", "<ButtonRelease-1>"))

    def dispatch_event(self, tags: list[str], event: str, fields: dict[str, Any]) -> bool:
        """Runs the bindings of `tags` in order, and returns whether one returned "break"."""
        for tag in tags:
            for name, substitutions in re.findall(
                r'\[(\S+) ([^\]]*)\]"', self.get_script(tag, event)
            ):
                values = [
                    str(fields.get(substitution[1], "??")) for substitution in substitutions.split()
                ]
                if self.run_script(name, *values) == "break":
                    return True
        return False


class Widget:
    def __init__(
        self, interpreter: Interpreter, kind: str, path: str, options: dict[str, Any]
    ) -> None:
        self.interpreter, self.kind, self.path, self.options = interpreter, kind, path, options
        self.parent = (
            None if path == "." else interpreter.widgets.get(path.rpartition(".")[0] or ".")
        )
        # In stacking order, from bottom to top.
        self.children: list[Widget] = []
        self.is_window = kind == "toplevel"
        self.is_withdrawn = False
        self.title = "tk"
        self.is_themed = False
        # The geometry manager ("grid", "pack", "place", or "" if unmanaged), and its options.
        self.manager = ""
        self.layout: dict[str, Any] = {}
        self.entry_text = ""
        if kind == "spinbox":
            self.entry_text = str(
                (tcl.split_list(self.get_option("values")) or [self.get_option("from")])[0]
            )
        self.menu_entries: list[dict[str, Any]] = []
        interpreter.widgets[path] = self
        if self.parent:
            self.parent.children.append(self)

    def get_option(self, name: str) -> Any:
        return self.options.get(name, DEFAULT_OPTIONS.get(name, ""))

    def get_class_name(self) -> str:
        return ("T" if self.is_themed else "") + self.kind.title()

    def get_text(self) -> Any:
        variable = self.get_option("textvariable")
        static_text = self.entry_text if self.kind in ENTRY_KINDS else self.get_option("text")
        return self.interpreter.variables.get(variable, static_text) if variable else static_text

    def set_entry_text(self, text: Any) -> None:
        self.entry_text = str(text)
        if self.get_option("textvariable"):
            self.interpreter.set_variable(self.get_option("textvariable"), self.entry_text)

    def get_window(self) -> Widget:
        return self if self.is_window or not self.parent else self.parent.get_window()

    def walk_subtree(self) -> Iterator[Widget]:
        yield self
        for child in self.children:
            yield from child.walk_subtree()

    def exists(self) -> bool:
        return self.interpreter.widgets.get(self.path) is self

    def destroy(self) -> None:
        for descendant in self.walk_subtree():
            self.interpreter.widgets.pop(descendant.path, None)
            self.interpreter.bindings.pop(descendant.path, None)
        if self.parent:
            self.parent.children.remove(self)

    def get_size(self) -> tuple[int, int]:
        """Returns the requested width and height in pixels, each defaulting to the parent's."""
        parent_size = self.parent.get_size() if self.parent else (400, 400)
        width, height = (
            int(tcl.parse_pixels(self.get_option(name))) for name in ("width", "height")
        )
        return width or parent_size[0], height or parent_size[1]

    def invoke(self, options: dict[str, Any] | None = None, kind: str = "") -> Any:
        """Invokes this button or, given `options` and `kind`, an entry of this menu."""
        merged_options, kind = {**DEFAULT_OPTIONS, **(options or self.options)}, kind or self.kind
        variable = merged_options.get("variable")
        if merged_options["state"] == "disabled":
            return ""
        if variable and kind == "radiobutton":
            self.interpreter.set_variable(
                variable, merged_options.get("value", merged_options.get("label", ""))
            )
        elif variable and kind == "checkbutton":
            self.toggle_variable(merged_options)
        return self.interpreter.run_script(merged_options.get("command", ""))

    def toggle_variable(self, options: dict[str, Any]) -> None:
        """Switches a checkbutton's `variable` between its `onvalue` and its `offvalue`."""
        value = self.interpreter.variables.get(str(options["variable"]), "")
        is_on = tcl.to_string(value) == tcl.to_string(options["onvalue"])
        self.interpreter.set_variable(
            options["variable"], options["offvalue" if is_on else "onvalue"]
        )

    def get_event_fields(self, x: float = 0, y: float = 0) -> dict[str, Any]:
        """Returns the fields of an event at (`x`, `y`), keyed by Tk's `%` substitution codes."""
        width, height = self.get_size()
        geometry = {"x": int(x), "y": int(y), "X": int(x), "Y": int(y), "w": width, "h": height}
        return {"#": 1, "b": 1, "s": 0, "t": 0, "T": 4, "E": 0, "D": 0, "W": self.path, **geometry}

    def dispatch_event(self, event: str, x: float = 0, y: float = 0) -> bool:
        tags = dict.fromkeys([self.path, self.get_class_name(), self.get_window().path, "all"])
        return self.exists() and self.interpreter.dispatch_event(
            list(tags), event, self.get_event_fields(x, y)
        )

    def click(self, x: float = 5, y: float = 5) -> None:
        self.dispatch_event("<Enter>", x, y)
        self.dispatch_event("<Motion>", x, y)
        is_stopped = self.dispatch_event("<Button-1>", x, y)
        self.dispatch_event("<ButtonRelease-1>", x, y)
        if self.exists() and self.kind.endswith("button") and not is_stopped:
            self.invoke()
        self.dispatch_event("<Leave>", x, y)

    def run_subcommand(self, subcommand: str, *tcl_words: Any) -> Any:
        """Calls `do_<subcommand>`. Purely visual subcommands have none, and do nothing."""
        method = getattr(self, "do_" + subcommand, None)
        result = method(*tcl_words) if method else None
        return "" if result is None else result

    def do_cget(self, flag: str) -> Any:
        name = tcl.parse_option_name(flag)
        return self.get_text() if name == "text" else self.get_option(name)

    def do_configure(self, *tcl_words: Any) -> Any:
        if len(tcl_words) == 1:
            return (tcl_words[0], "", "", "", self.do_cget(tcl_words[0]))
        if not tcl_words:
            return tuple(
                self.do_configure("-" + name) for name in {**DEFAULT_OPTIONS, **self.options}
            )
        self.options.update(tcl.parse_options(tcl_words))
        return None

    def do_invoke(self, index: Any = None) -> Any:
        if self.kind == "menu" and str(index).isdigit():
            # A tear-off line, which Tk adds by default, is entry 0.
            offset = int(index) - tcl.parse_boolean(self.options.get("tearoff", True))
            if 0 <= offset < len(self.menu_entries):
                return self.invoke(self.menu_entries[offset], self.menu_entries[offset]["kind"])
        return self.invoke()

    def do_state(self, states: Any = ()) -> str:
        for state in tcl.split_list(states):
            if state.endswith("disabled"):
                self.options["state"] = "normal" if state[0] == "!" else "disabled"
        return "disabled" if not states and self.get_option("state") == "disabled" else ""

    def do_instate(self, states: Any) -> bool:
        active_states = ["disabled"] if self.get_option("state") == "disabled" else []
        return all(
            (state.lstrip("!") in active_states) != (state[0] == "!")
            for state in tcl.split_list(states)
        )

    def do_select(self, *_: Any) -> None:
        if self.kind.endswith("button"):
            value = self.options.get("value", self.get_option("onvalue"))
            self.interpreter.set_variable(self.get_option("variable"), value)

    def do_deselect(self) -> None:
        variable = self.get_option("variable")
        if self.kind == "checkbutton":
            self.interpreter.set_variable(variable, self.get_option("offvalue"))
        elif str(self.interpreter.variables.get(variable)) == str(self.get_option("value")):
            self.interpreter.set_variable(variable, "")

    def do_toggle(self) -> None:
        self.toggle_variable({**DEFAULT_OPTIONS, "variable": "", **self.options})

    def do_get(self, *_: Any) -> Any:
        if self.kind == "scale":
            value = self.options.get("value", self.options.get("from", 0))
            return self.interpreter.variables.get(self.get_option("variable"), value)
        return str(self.get_text())

    def do_set(self, value: Any = "", *_: Any) -> None:
        if self.kind == "scale":
            limits = self.options.get("from", 0), self.options.get("to", 100)
            value = sorted([value, *limits], key=tcl.parse_double)[1]
            self.options["value"] = value
            if self.get_option("variable"):
                self.interpreter.set_variable(self.get_option("variable"), value)
        else:
            self.set_entry_text(value)

    def do_current(self, index: Any = None) -> Any:
        values = [str(value) for value in tcl.split_list(self.get_option("values"))]
        if index is not None:
            return self.set_entry_text(values[int(index)])
        return values.index(self.get_text()) if self.get_text() in values else -1

    def parse_text_index(self, index: Any) -> int:
        """Converts an entry's `index` to an offset. A symbolic index is taken as the end."""
        return int(index) if str(index).isdigit() else len(str(self.get_text()))

    def do_insert(self, index: Any, text: Any = "", *_: Any) -> None:
        if self.kind in ENTRY_KINDS:
            content, offset = str(self.get_text()), self.parse_text_index(index)
            self.set_entry_text(f"{content[:offset]}{text}{content[offset:]}")

    def do_delete(self, *indices: Any) -> None:
        self.menu_entries.clear()
        if self.kind in ENTRY_KINDS:
            content, start = str(self.get_text()), self.parse_text_index(indices[0])
            end = self.parse_text_index(indices[1]) if len(indices) > 1 else start + 1
            self.set_entry_text(content[:start] + content[max(start, end) :])

    def do_add(self, kind: Any, *tcl_words: Any) -> None:
        if self.kind == "menu":
            self.menu_entries.append({**tcl.parse_options(tcl_words), "kind": kind})
        elif str(kind) in self.interpreter.widgets:
            self.interpreter.widgets[str(kind)].manager = "pack"

    def do_index(self, *_: Any) -> Any:
        return "none" if self.kind == "menu" else 0
