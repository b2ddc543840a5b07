"""Tk operations that learners' games use. Each `observe_*` function takes a new root window, and
yields the values that must be the same in real Tk and in the stand-in.

Run as a program, this prints those values as JSON. With `--stand-in` it uses the stand-in.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any, Callable, Iterator

if "--stand-in" in sys.argv:
    ADAPTER_ROOT = Path(__file__).resolve().parents[2] / "adapters/python"
    sys.path[:0] = [str(ADAPTER_ROOT / kind) for kind in ("game", "calls")]
    import noughts_toolkits

    noughts_toolkits.install()

import tkinter as tk
from tkinter import ttk

Values = Iterator[Any]


def get_error_type(function: Callable[[], object]) -> str | None:
    try:
        function()
    except tk.TclError:
        return "TclError"
    return None


def run_timers(root: tk.Tk) -> None:
    """Runs the event loop until the timers that are due within 50 ms have fired."""
    root.after(50, root.quit)
    root.mainloop()


def create_visible_canvas(root: tk.Tk) -> tk.Canvas:
    canvas = tk.Canvas(root, width=300, height=300, highlightthickness=0)
    canvas.pack()
    root.update()
    return canvas


def click_widget(widget: tk.Misc, x: int = 5, y: int = 5) -> None:
    for sequence in ("<Motion>", "<Button-1>", "<ButtonRelease-1>"):
        widget.event_generate(sequence, x=x, y=y)


def observe_default_options(root: tk.Tk) -> Values:
    for widget in (tk.Button(root), tk.Label(root)):
        yield [widget[name] for name in ("text", "state", "bg", "fg", "width", "image")]


def observe_configured_options(root: tk.Tk) -> Values:
    button = tk.Button(root, text=" ", bg="white", width=5, font=("Arial", 20))
    yield button["text"], button.cget("background"), button["width"], button["font"]
    button.config(text="X", state=tk.DISABLED, fg="red")
    yield button["text"], button["state"], button["foreground"], button.config("text")[-1]
    button["state"] = "normal"
    yield button["state"], "text" in button.keys()  # noqa: SIM118 (a widget is not a dict)


def observe_numeric_text(root: tk.Tk) -> Values:
    for text in (5, "5", 1.5, "", "a b"):
        yield tk.Button(root, text=text)["text"], tk.Label(root, text=text)["text"]


def observe_button_invocation(root: tk.Tk) -> Values:
    calls: list[str] = []
    button = tk.Button(root, command=lambda: calls.append("first"))
    button.invoke()
    button.config(command=lambda: calls.append("second"))
    button.invoke()
    button.config(state="disabled")
    button.invoke()
    yield calls


def observe_ttk_states(root: tk.Tk) -> Values:
    calls: list[int] = []
    button = ttk.Button(root, text="X", command=lambda: calls.append(1))
    button.state(["disabled"])
    button.invoke()
    yield button["text"], button.instate(["disabled"]), button.state(), len(calls)
    button.state(["!disabled"])
    button.invoke()
    yield button.instate(["!disabled"]), button.state(), len(calls)


def observe_destroyed_widgets(root: tk.Tk) -> Values:
    frame = tk.Frame(root)
    button = tk.Button(frame)
    yield str(button), button.winfo_parent(), button.winfo_exists()
    frame.destroy()
    yield button.winfo_exists(), root.winfo_children(), get_error_type(lambda: button["text"])


def observe_widget_classes(root: tk.Tk) -> Values:
    for widget_type in (tk.Button, tk.Label, tk.Frame, tk.Canvas, ttk.Button, ttk.Label):
        yield widget_type(root).winfo_class()


def observe_window_title(root: tk.Tk) -> Values:
    root.title("X to move")
    yield root.title()


def observe_grid_positions(root: tk.Tk) -> Values:
    for index in range(9):
        tk.Button(root, text=f"cell {index}").grid(row=index // 3, column=index % 3)
    (button,) = root.grid_slaves(row=1, column=2)
    yield button["text"], button.grid_info()["row"], button.grid_info()["column"]
    yield root.grid_size(), [child["text"] for child in root.grid_slaves(row=0)]


def observe_grid_spans(root: tk.Tk) -> Values:
    header, footer = tk.Label(root), tk.Label(root)
    header.grid(row=0, column=0, columnspan=3, rowspan=2)
    footer.grid()
    yield root.grid_size(), footer.grid_info()["row"], footer.grid_info()["columnspan"]
    yield root.grid_slaves(row=1, column=2)


def observe_grid_removal(root: tk.Tk) -> Values:
    label = tk.Label(root)
    yield label.grid_info()
    label.grid(row=2, column=1)
    label.grid_remove()
    yield label.winfo_manager(), label.grid_info(), root.grid_slaves()
    label.grid()
    yield label.grid_info()["row"], label.grid_info()["column"]
    label.grid_forget()
    label.grid()
    yield label.grid_info()["row"], label.grid_info()["column"]


def observe_pack_order(root: tk.Tk) -> Values:
    first, second = tk.Label(root), tk.Label(root)
    second.pack()
    first.pack()
    yield root.pack_slaves(), root.winfo_children()


def observe_variables(root: tk.Tk) -> Values:
    yield [kind().get() for kind in (tk.StringVar, tk.IntVar, tk.DoubleVar, tk.BooleanVar)]
    yield tk.StringVar(value="7").get(), tk.IntVar(value=7).get(), tk.BooleanVar(value=True).get()
    yield get_error_type(tk.IntVar(value="X").get)  # type: ignore[arg-type]
    variable = tk.StringVar(value="X")
    label = tk.Label(root, textvariable=variable)
    variable.set("O")
    yield label["text"]


def observe_variable_traces(root: tk.Tk) -> Values:
    variable, calls = tk.StringVar(), []
    first = variable.trace_add("write", lambda *_: calls.append("first " + variable.get()))
    variable.trace_add("write", lambda *_: calls.append("second " + variable.get()))
    variable.set("X")
    variable.trace_remove("write", first)
    variable.set("O")
    yield calls


def observe_radiobuttons(root: tk.Tk) -> Values:
    level = tk.IntVar(value=0)
    buttons = [tk.Radiobutton(root, variable=level, value=value) for value in (1, 2)]
    buttons[1].invoke()
    yield level.get()
    buttons[0].select()
    yield level.get()


def observe_checkbuttons(root: tk.Tk) -> Values:
    for on_value, off_value in (("1", "0"), ("O", "X"), ("no", "yes")):
        variable = tk.StringVar(value=off_value)
        button = tk.Checkbutton(root, variable=variable, onvalue=on_value, offvalue=off_value)
        for action in (button.invoke, button.invoke, button.select, button.deselect, button.toggle):
            action()
            yield variable.get()


def observe_entries(root: tk.Tk) -> Values:
    variable = tk.StringVar()
    entry = tk.Entry(root, textvariable=variable)
    entry.insert(0, "Player")
    entry.insert(tk.END, " 1")
    entry.insert(2, "-")
    yield entry.get(), variable.get()
    entry.delete(0)
    entry.delete(1, 3)
    yield entry.get()
    entry.delete(0, tk.END)
    yield entry.get()


def observe_selectors(root: tk.Tk) -> Values:
    combobox = ttk.Combobox(root, values=["Easy", "Very hard"])
    yield combobox.current(), combobox.get()
    combobox.current(1)
    yield combobox.current(), combobox.get()
    variable = tk.StringVar(value="Easy")
    tk.OptionMenu(root, variable, "Easy", "Hard")["menu"].invoke(1)
    yield variable.get()
    yield tk.Spinbox(root, from_=3, to=9).get(), tk.Spinbox(root, values=["a", "b"]).get()


def observe_scales(root: tk.Tk) -> Values:
    scale = tk.Scale(root, from_=1, to=9)
    yield scale.get()
    for value in (4, 20, -1):
        scale.set(value)
        yield scale.get()


def observe_timer_order(root: tk.Tk) -> Values:
    calls: list[str] = []
    root.after(40, calls.append, "40 ms")
    root.after_cancel(root.after(1, calls.append, "cancelled"))
    yield len(calls)
    run_timers(root)
    root.after(0, calls.append, "first")
    root.after(0, calls.append, "second")
    run_timers(root)
    yield calls


def observe_update(root: tk.Tk) -> Values:
    calls: list[str] = []
    root.after(0, calls.append, "first")
    root.after(0, calls.append, "second")
    root.update_idletasks()
    yield len(calls)
    root.update()
    yield calls


def observe_wait_variable(root: tk.Tk) -> Values:
    variable = tk.IntVar()
    root.after(5, variable.set, 4)
    root.wait_variable(variable)
    yield variable.get()


def observe_binding_order(root: tk.Tk) -> Values:
    canvas, calls = create_visible_canvas(root), []
    canvas.bind("<1>", lambda event: calls.append([event.x, event.y, event.num, event.widget]))
    canvas.bind("<ButtonPress-1>", lambda _: calls.append(["added"]), add="+")
    canvas.bind("<ButtonRelease>", lambda _: calls.append(["release"]))
    root.bind("<Button-1>", lambda _: calls.append(["window"]))
    root.bind_all("<Button-1>", lambda _: calls.append(["all"]))
    click_widget(canvas, 120, 30)
    yield calls


def observe_unbinding(root: tk.Tk) -> Values:
    canvas, calls = create_visible_canvas(root), []
    root.bind("<Button-1>", lambda _: calls.append("window"))
    canvas.bind("<Button-1>", lambda _: "break")
    click_widget(canvas)
    yield len(calls)
    canvas.unbind("<Button-1>")
    click_widget(canvas)
    yield calls, canvas.bind()


def observe_item_bindings(root: tk.Tk) -> Values:
    canvas, calls = create_visible_canvas(root), []
    canvas.create_rectangle(0, 0, 100, 100, fill="white", tags="cell")
    canvas.create_rectangle(100, 0, 200, 100, tags="cell")
    canvas.create_oval(0, 0, 100, 100, fill="red", tags="cell")
    canvas.tag_bind("cell", "<Button-1>", lambda _: calls.append(canvas.find_withtag("current")))
    for x, y in ((50, 50), (150, 50), (5, 5), (250, 250)):
        click_widget(canvas, x, y)
        yield calls.copy()


def observe_item_options(root: tk.Tk) -> Values:
    canvas = tk.Canvas(root, width=300, height=200)
    yield canvas["width"], canvas["height"]
    text = canvas.create_text(50, 50, text="X", tags=("mark", "cell0"))
    rectangle = canvas.create_rectangle((0, 0), (100, 100))
    yield text, rectangle, canvas.type(text), canvas.gettags(text), canvas.type(99)
    canvas.itemconfig("mark", text="O", fill="blue")
    yield [canvas.itemcget(text, name) for name in ("text", "fill", "tags")]
    yield [canvas.itemcget(rectangle, name) for name in ("fill", "outline", "width")]


def observe_item_coordinates(root: tk.Tk) -> Values:
    canvas = tk.Canvas(root)
    line = canvas.create_line(90, 10, 10, 90)
    canvas.move(line, 5, -5)
    yield canvas.coords(line), canvas.coords(canvas.create_rectangle(90, 90, 10, 10))
    canvas.coords(line, 0, 0, 1.5, 2)
    yield canvas.coords(line), canvas.coords(99), canvas.bbox(99)


def observe_item_tags(root: tk.Tk) -> Values:
    canvas = tk.Canvas(root)
    first, second, third = (canvas.create_line(0, 0, 9, 9, tags="grid") for _ in range(3))
    canvas.addtag_withtag("mark", second)
    canvas.addtag_withtag("mark", second)
    canvas.dtag(third, "grid")
    yield canvas.gettags(second), canvas.find_withtag("grid")
    canvas.tag_raise(first)
    canvas.tag_lower(third)
    yield canvas.find_all()
    canvas.delete("mark")
    yield canvas.find_all()
    canvas.delete("all")
    yield canvas.find_all(), canvas.create_line(0, 0, 9, 9)


def observe_item_searches(root: tk.Tk) -> Values:
    canvas = tk.Canvas(root)
    for left in (0, 100, 200):
        canvas.create_rectangle(left, 0, left + 100, 100, fill="white")
    canvas.create_oval(130, 30, 170, 70, fill="red")
    canvas.create_rectangle(0, 0, 300, 100, fill="grey", state="hidden")
    yield canvas.find_closest(50, 50), canvas.find_closest(150, 50), canvas.find_closest(250, 150)
    yield canvas.find_overlapping(150, 50, 150, 50), canvas.find_enclosed(110, 10, 190, 90)


def observe_unfilled_items(root: tk.Tk) -> Values:
    canvas = tk.Canvas(root)
    canvas.create_rectangle(0, 0, 100, 100)
    canvas.create_oval(10, 10, 90, 90)
    canvas.create_line(0, 0, 300, 300)
    yield canvas.find_overlapping(60, 40, 60, 40), canvas.find_overlapping(250, 50, 250, 50)
    yield canvas.find_overlapping(70, 45, 120, 55), canvas.find_overlapping(150, 150, 160, 160)
    yield canvas.find_closest(85, 50), canvas.find_closest(97, 50), canvas.find_closest(55, 50)


def observe_items_without_fill_or_outline(root: tk.Tk) -> Values:
    canvas, calls = create_visible_canvas(root), []
    canvas.create_rectangle(0, 0, 100, 100, fill="", outline="", tags="cell")
    canvas.create_polygon(100, 0, 200, 0, 200, 100, fill="", outline="black", tags="cell")
    canvas.create_line(200, 0, 300, 100, width=10, tags="cell")
    canvas.tag_bind("cell", "<Button-1>", lambda _: calls.append(canvas.find_withtag("current")))
    for x, y in ((50, 50), (180, 20), (120, 80), (253, 50), (280, 20)):
        click_widget(canvas, x, y)
        yield calls.copy(), canvas.find_overlapping(x, y, x, y), canvas.find_closest(x, y)


def run_case(case: Callable[[tk.Tk], Values]) -> list[Any]:
    root = tk.Tk()
    # Real Tk queues a theme change at startup, which fails if the window is destroyed first.
    root.update_idletasks()
    values = []
    try:
        values.extend(case(root))
    except Exception as error:  # noqa: BLE001 (reported as a value, which fails the test)
        values.append({"exception": repr(error)})
    root.destroy()
    return values


if __name__ == "__main__":
    cases = {name: case for name, case in globals().items() if name.startswith("observe_")}
    # Widgets and Tcl objects are compared by their string forms.
    print(json.dumps({name: run_case(case) for name, case in cases.items()}, default=str))
