"""Emulates `_tkinter`, the native module under tkinter, so that no display is needed.

Python's tkinter and ttk run unchanged on it, and translate every call into a Tcl command. Commands
that affect play are implemented here; purely visual ones do nothing.
"""

from __future__ import annotations

import itertools
import re
import types
from typing import Any, Callable

import noughts_clock as clock
import noughts_tcl as tcl
import noughts_tk_dialogs as dialogs
import noughts_tk_images as images
import noughts_tk_loop as loop
import noughts_window as window
from noughts_tk_canvas import Canvas
from noughts_tk_widget import Interpreter, Widget

VERSION = "8.6"
WIDGET_COMMAND_PATTERN = re.compile(
    r"(tk::|ttk::)?(\w*button|\w*frame|\w+box|\w+bar|canvas|entry|label|menu|message|notebook"
    r"|panedwindow|scale|separator|sizegrip|text|toplevel|treeview)"
)
FONT_NAMES = ("TkDefaultFont", "TkTextFont", "TkFixedFont", "TkMenuFont", "TkHeadingFont")
SCREEN_INFO = {"screenwidth": 1920, "screenheight": 1080, "viewable": 1, "rgb": (0, 0, 0)}
GRID_DEFAULTS = {"row": 0, "column": 0, "rowspan": 1, "columnspan": 1}
pack_order_counter = itertools.count()
has_quit = False


def get_grid_range(widget: Widget, axis: str) -> range:
    """The indices that `widget` spans on `axis`, which is "row" or "column"."""
    layout = {**GRID_DEFAULTS, **widget.layout}
    return range(layout[axis], layout[axis] + layout[axis + "span"])


class TkApp(Interpreter):
    """The result of `_tkinter.create`, which dictates its method names. `do_x` runs Tcl's command
    `x`.
    """

    splitlist = staticmethod(tcl.split_list)
    getint = staticmethod(tcl.parse_integer)
    getdouble = staticmethod(tcl.parse_double)
    getboolean = staticmethod(tcl.parse_boolean)

    def __init__(self, *_: object) -> None:
        super().__init__()
        self.variables.update(tk_version=VERSION, tcl_version=VERSION, tk_patchLevel="8.6.13")
        Widget(self, "toplevel", ".", {})
        loop.interpreters.append(self)

    def createcommand(self, name: str, function: Callable[..., Any]) -> None:
        self.commands[name] = function

    def deletecommand(self, name: str) -> None:
        self.commands.pop(name, None)

    def getvar(self, name: Any) -> Any:
        return self.variables.get(str(name), "")

    def globalunsetvar(self, name: Any) -> None:
        self.variables.pop(str(name), None)

    globalgetvar = getvar
    setvar = globalsetvar = Interpreter.set_variable

    def wantobjects(self) -> bool:
        return True

    def eval(self, _: str) -> str:
        return ""

    def mainloop(self, _: int = 0) -> None:
        global has_quit
        has_quit = False
        loop.run_until(lambda: has_quit)
        has_quit = False

    def quit(self) -> None:
        global has_quit
        has_quit = True

    def get_widget(self, path: Any) -> Widget:
        if str(path) not in self.widgets:
            raise tcl.TclError(f'bad window path name "{path}"')
        return self.widgets[str(path)]

    def call(self, *tcl_words: Any) -> Any:
        if len(tcl_words) == 1 and isinstance(tcl_words[0], tuple):
            tcl_words = tcl_words[0]
        command_name, *arguments = itertools.takewhile(
            lambda tcl_word: tcl_word is not None, tcl_words
        )
        name = str(command_name)
        kind = name.rpartition("::")[2]
        self.is_dirty |= name not in ("after", "update", "winfo")
        if name.startswith("."):
            if name not in self.widgets:
                raise tcl.TclError(f'invalid command name "{name}"')
            return self.widgets[name].run_subcommand(*arguments)
        if WIDGET_COMMAND_PATTERN.fullmatch(name) and name not in self.commands:
            self.get_widget(str(arguments[0]).rpartition(".")[0] or ".")
            widget_class = Canvas if kind == "canvas" else Widget
            widget = widget_class(self, kind, str(arguments[0]), tcl.parse_options(arguments[1:]))
            widget.is_themed = name.startswith("ttk::")
            return widget.path
        if name in ("grid", "pack", "place"):
            return self.run_geometry_manager(name, *arguments)
        if name in images.images:
            return images.run_subcommand(name, *arguments)
        if name in self.commands:
            return self.commands[name](*arguments)
        command = getattr(self, "do_" + name, None)
        result = command(*arguments) if command else None
        return "" if result is None else result

    do_bind = Interpreter.bind_event
    do_image = staticmethod(images.run_image_command)
    do_tk_messageBox = staticmethod(dialogs.show_message_box)

    def run_geometry_manager(
        self, manager: str, subcommand: str, path: Any, *tcl_words: Any
    ) -> Any:
        widget, options = self.get_widget(path), tcl.parse_options(tcl_words)
        managed_children = [child for child in widget.children if child.manager == manager]
        if subcommand == "configure":
            if manager == "grid" and "row" not in {**widget.layout, **options} and widget.parent:
                options["row"] = self.run_geometry_manager(manager, "size", widget.parent.path)[1]
            for name in options.keys() & GRID_DEFAULTS.keys():
                options[name] = tcl.parse_integer(options[name])
            if manager == "pack" and widget.manager != "pack":
                options["pack_order"] = next(pack_order_counter)
            widget.manager = manager
            widget.layout.update(options)
        elif subcommand in ("forget", "remove") and widget.manager == manager:
            widget.manager = ""
            if subcommand == "forget":
                widget.layout = {}
        elif subcommand == "info":
            is_managed = widget.manager == manager
            return tcl.format_options({**GRID_DEFAULTS, **widget.layout}) if is_managed else ()
        elif subcommand in ("slaves", "content"):
            matching_paths = [
                child.path
                for child in sorted(
                    managed_children, key=lambda child: child.layout.get("pack_order", 0)
                )
                if all(int(index) in get_grid_range(child, axis) for axis, index in options.items())
            ]
            return tuple(reversed(matching_paths) if manager == "grid" else matching_paths)
        elif subcommand == "size":
            return tuple(
                max((get_grid_range(child, axis).stop for child in managed_children), default=0)
                for axis in ("column", "row")
            )
        return ""

    def do_after(self, delay: Any, *tcl_words: Any) -> Any:
        if delay == "cancel":
            return clock.cancel_task(int(str(tcl_words[0]).rpartition("#")[2] or 0))
        if delay == "info":
            return ("", "timer") if tcl_words else ()
        seconds = 0 if delay == "idle" else tcl.parse_integer(delay) / 1000
        if not tcl_words:
            return clock.sleep(seconds)
        return f"after#{clock.schedule_task(seconds, lambda: self.run_script(*tcl_words))}"

    def do_update(self, idle_tasks_only: str = "") -> None:
        self.get_widget(".")
        loop.update_display(should_run_timers=not idle_tasks_only)

    def do_destroy(self, path: Any) -> None:
        if str(path) in self.widgets:
            self.get_widget(path).destroy()

    def do_raise(self, path: Any, *_: Any) -> None:
        widget = self.get_widget(path)
        if widget.parent:
            widget.parent.children.sort(key=lambda child: child is widget)

    def do_lower(self, path: Any, *_: Any) -> None:
        widget = self.get_widget(path)
        if widget.parent:
            widget.parent.children.sort(key=lambda child: child is not widget)

    def do_grab(self, subcommand: str, *tcl_words: Any) -> None:
        if subcommand == "set":
            loop.grabs.append(self.get_widget(tcl_words[-1]))
        elif subcommand == "release":
            loop.grabs[:] = [grab for grab in loop.grabs if grab.path != str(tcl_words[0])]

    def do_tkwait(self, subcommand: str, name: Any) -> None:
        if subcommand == "window":
            loop.run_until(lambda: str(name) not in self.widgets)
        elif subcommand == "variable":
            write_events: list[object] = []
            listener = f"wait{id(write_events)}"
            self.createcommand(listener, lambda *_: write_events.append(name))
            self.traces.setdefault(str(name), []).append(listener)
            loop.run_until(lambda: bool(write_events))
            self.deletecommand(listener)

    def do_trace(self, subcommand: str, *tcl_words: Any) -> None:
        if subcommand in ("add", "variable") and "w" in str(tcl_words[-2]):
            self.traces.setdefault(str(tcl_words[-3]), []).append(tcl_words[-1])

    def do_event(self, subcommand: str, *tcl_words: Any) -> None:
        if subcommand == "generate":
            options = tcl.parse_options(tcl_words[2:])
            self.get_widget(tcl_words[0]).dispatch_event(
                tcl_words[1], options.get("x", 0), options.get("y", 0)
            )

    def do_info(self, subcommand: str, name: Any = "") -> Any:
        return (
            str(name) in self.variables if subcommand == "exists" else self.getvar("tk_patchLevel")
        )

    def do_tk(self, subcommand: str, *_: Any) -> Any:
        return "x11" if subcommand == "windowingsystem" else 1.0

    def do_font(self, subcommand: str, *tcl_words: Any) -> Any:
        if subcommand == "measure":
            return 10 * len(str(tcl_words[-1]))
        if subcommand in ("names", "families"):
            return FONT_NAMES
        is_one_value = subcommand in ("metrics", "actual", "config") and tcl.is_flag(tcl_words[-1])
        return 12 if is_one_value else ()

    def do_wm(self, subcommand: str, path: Any, *tcl_words: Any) -> Any:
        widget = self.get_widget(path)
        size = re.match(r"(\d+)x(\d+)", str(tcl_words[0])) if tcl_words else None
        if subcommand == "geometry" and size:
            widget.options.update(width=int(size[1]), height=int(size[2]))
        elif subcommand == "geometry":
            return "{}x{}+0+0".format(*widget.get_size())
        elif subcommand == "title" and tcl_words:
            widget.title = str(tcl_words[0])
        elif subcommand == "title":
            return widget.title
        elif subcommand in ("withdraw", "iconify", "deiconify"):
            widget.is_withdrawn = subcommand != "deiconify"
        return "normal" if subcommand == "state" else None

    def do_winfo(self, subcommand: str, path: Any = ".", *_: Any) -> Any:
        if subcommand == "exists":
            return int(str(path) in self.widgets)
        widget = self.get_widget(path)
        width, height = widget.get_size()
        values_by_subcommand = {
            **SCREEN_INFO,
            **dict.fromkeys(["width", "reqwidth"], width),
            **dict.fromkeys(["height", "reqheight"], height),
            "children": tuple(child.path for child in widget.children),
            "class": widget.get_class_name(),
            "ismapped": int(bool(widget.manager) or widget.is_window),
            "manager": widget.manager,
            "name": widget.path.rpartition(".")[2],
            "parent": widget.parent.path if widget.parent else "",
            "toplevel": widget.get_window().path,
        }
        return values_by_subcommand.get(subcommand, 0)


def create_native_module() -> types.ModuleType:
    module = types.ModuleType("_tkinter")
    vars(module).update(TclError=tcl.TclError, create=TkApp, _flatten=tcl.flatten_items)
    vars(module).update(TK_VERSION=VERSION, TCL_VERSION=VERSION, Tcl_Obj=type("Tcl_Obj", (), {}))
    vars(module).update(READABLE=2, WRITABLE=4, EXCEPTION=8)
    return module


def patch_module(tkinter: Any) -> None:
    window.install()
    tkinter.Tk.readprofile = lambda *_: None
    tkinter.Tk.report_callback_exception = lambda _, kind, error, traceback: window.record_failure(
        error
    )
