"""The visible content of Tk's windows: the board, the other controls, and the label texts."""

from __future__ import annotations

import functools
import os
from collections import defaultdict
from dataclasses import dataclass
from typing import Callable, Iterator, Tuple

import noughts_tcl as tcl
import noughts_tk_images as images
from noughts_tk_canvas import Canvas
from noughts_tk_widget import Widget
from noughts_window import Frame

# A window's id, then the y offsets and the x offsets at each level from that window to a widget.
LayoutPath = Tuple[int, Tuple[float, ...], Tuple[float, ...]]
# A cell's text is at most a mark or its coordinates, such as "2,1".
MAX_CELL_TEXT_LENGTH = 3
DIRECTION_BY_PACK_SIDE = {"top": (1, 0), "bottom": (-1, 0), "left": (0, 1), "right": (0, -1)}


@dataclass
class Control:
    label: str
    activate: Callable[[], object]


def get_offset(widget: Widget) -> tuple[float, float]:
    """Returns (y, x) of `widget` within its parent, in the units of its geometry manager."""
    layout = widget.layout
    if widget.manager == "grid":
        return int(layout.get("row", 0)), int(layout.get("column", 0))
    if widget.manager == "place":
        width, height = widget.parent.get_size() if widget.parent else (0, 0)
        return (
            tcl.parse_pixels(layout.get("y", 0)) + float(layout.get("rely", 0)) * height,
            tcl.parse_pixels(layout.get("x", 0)) + float(layout.get("relx", 0)) * width,
        )
    siblings = widget.parent.children if widget.parent else []
    pack_order = layout.get("pack_order", 0)
    rank = sum(
        sibling.manager == "pack" and sibling.layout.get("pack_order", 0) < pack_order
        for sibling in siblings
    )
    y_direction, x_direction = DIRECTION_BY_PACK_SIDE.get(layout.get("side", "top"), (1, 0))
    return y_direction * rank, x_direction * rank


def walk_visible_widgets(
    container: Widget, layout_path: LayoutPath
) -> Iterator[tuple[Widget, LayoutPath]]:
    yield container, layout_path
    managed_children = [(child, get_offset(child)) for child in container.children if child.manager]
    # Games often switch screens by stacking frames, or by moving one out of the window.
    topmost_by_offset = {
        offset: child
        for child, offset in managed_children
        if child.children and child.manager != "pack"
    }
    for child, offset in managed_children:
        is_covered = bool(child.children) and topmost_by_offset.get(offset, child) is not child
        is_off_screen = child.manager == "place" and offset[1] + child.get_size()[0] <= 0
        if not is_covered and not is_off_screen:
            window_id, y_offsets, x_offsets = layout_path
            yield from walk_visible_widgets(
                child, (window_id, (*y_offsets, offset[0]), (*x_offsets, offset[1]))
            )


def get_label(widget: Widget) -> str:
    image_name = os.path.splitext(images.get_image(widget.get_option("image")).appearance)[0]
    return " ".join(str(widget.get_text()).split()) or image_name


def is_clickable(widget: Widget) -> bool:
    if widget.kind.endswith("button") and (
        widget.get_option("command") or widget.get_option("variable")
    ):
        return True
    is_window_bound = widget.interpreter.is_bound_to_click(widget.get_window().path)
    if isinstance(widget, Canvas) and (is_window_bound or widget.has_bound_items()):
        return True
    return not widget.is_window and widget.interpreter.is_bound_to_click(widget.path)


def get_features(widget: Widget) -> list[str]:
    features = set()
    for descendant in widget.walk_subtree():
        if descendant.manager:
            features.add("text:" + str(descendant.get_text()).strip())
            features.add("image:" + images.get_image(descendant.get_option("image")).appearance)
        if isinstance(descendant, Canvas):
            features.update(
                f"{shape['kind']}:{shape['appearance']}" for shape in descendant.get_shapes()
            )
    # Colour is only a fallback feature, since games often highlight the winning line.
    return sorted(features - {"text:", "image:"}) or [f"colour:{widget.get_option('background')}"]


class View:
    def __init__(self, windows: list[Widget], cached_board: list[LayoutPath]) -> None:
        """Reuses `cached_board` while all its paths have widgets: an occupied cell may not be
        clickable.
        """
        self.windows = windows
        self.visible_widgets = [
            pair
            for window in windows
            for pair in walk_visible_widgets(window, (id(window), (), ()))
        ]
        self.widgets_by_path: dict[LayoutPath, list[Widget]] = defaultdict(list)
        for widget, layout_path in self.visible_widgets:
            if len(str(widget.get_text()).strip()) <= MAX_CELL_TEXT_LENGTH:
                self.widgets_by_path[layout_path].append(widget)
        is_cache_valid = cached_board and all(
            layout_path in self.widgets_by_path for layout_path in cached_board
        )
        self.board = cached_board if is_cache_valid else self.find_board()
        canvases = [widget for widget, _ in self.visible_widgets if isinstance(widget, Canvas)]
        self.canvas = max(
            canvases, key=lambda canvas: (is_clickable(canvas), canvas.get_size()), default=None
        )

    def get_click_targets(self, layout_path: LayoutPath) -> list[Widget]:
        return [
            descendant
            for descendant in self.widgets_by_path[layout_path][-1].walk_subtree()
            if is_clickable(descendant)
        ]

    def find_board(self) -> list[LayoutPath]:
        """Returns the paths of a 3x3 grid, or else of nine `layout_path()`d siblings, or [] if
        there is neither.
        """
        rows: dict[object, list[LayoutPath]] = defaultdict(list)
        paths_by_container: dict[object, list[LayoutPath]] = defaultdict(list)
        for layout_path in sorted(self.widgets_by_path):
            rows[layout_path[:2]].append(layout_path)
            widget = self.widgets_by_path[layout_path][-1]
            if widget.manager == "place":
                paths_by_container[widget.parent, widget.kind].append(layout_path)
        paths_by_columns: dict[object, list[LayoutPath]] = defaultdict(list)
        for row in rows.values():
            # A row may also hold a button or a score next to the board.
            row = (
                row
                if len(row) == 3
                else [layout_path for layout_path in row if self.get_click_targets(layout_path)]
            )
            if len(row) == 3:
                paths_by_columns[
                    tuple((layout_path[0], layout_path[2]) for layout_path in row)
                ].extend(row)
        for layout_paths in [*paths_by_columns.values(), *paths_by_container.values()]:
            if (
                len(layout_paths) == 9
                and sum(bool(self.get_click_targets(layout_path)) for layout_path in layout_paths)
                >= 7
            ):
                board_rows = (layout_paths[start : start + 3] for start in (0, 3, 6))
                return [
                    layout_path
                    for row in board_rows
                    for layout_path in sorted(row, key=lambda path: path[2])
                ]
        return []

    def create_frame(self) -> Frame:
        if self.board:
            return {
                "cells": [
                    get_features(self.widgets_by_path[layout_path][-1])
                    for layout_path in self.board
                ]
            }
        if self.canvas:
            return {"size": self.canvas.get_size(), "shapes": self.canvas.get_shapes()}
        return {}

    def click_cell(self, cell_index: int) -> None:
        layout_path = self.board[cell_index]
        (self.get_click_targets(layout_path) or self.widgets_by_path[layout_path])[-1].click()

    def get_non_board_widgets(self) -> list[Widget]:
        cells = [cell for layout_path in self.board for cell in self.widgets_by_path[layout_path]]
        board_widgets = {descendant for cell in cells for descendant in cell.walk_subtree()}
        return [widget for widget, _ in self.visible_widgets if widget not in board_widgets]

    def get_label_texts(self) -> list[str]:
        labels = (widget for widget in self.get_non_board_widgets() if not is_clickable(widget))
        return [text for text in (str(widget.get_text()).strip() for widget in labels) if text]

    def get_controls(self) -> list[Control]:
        controls = []
        for widget in self.get_non_board_widgets():
            if widget.get_option("state") == "disabled":
                continue
            if is_clickable(widget) and not isinstance(widget, Canvas) and not widget.children:
                controls.append(Control(get_label(widget), widget.click))
            controls += create_choice_controls(widget)
        for window in self.windows:
            menus = (
                menu
                for menu in window.walk_subtree()
                if menu.get_window() is window and menu.menu_entries
            )
            controls += [
                Control(
                    str(entry["label"]).strip(),
                    functools.partial(menu.invoke, entry, entry["kind"]),
                )
                for menu in menus
                for entry in menu.menu_entries
                if "label" in entry and entry["kind"] != "cascade"
            ]
        return controls


def create_choice_controls(widget: Widget) -> list[Control]:
    """Returns a control for each value of a combobox, or for both limits of a scale."""

    def select_value(value: object) -> None:
        widget.do_set(value)
        widget.dispatch_event("<<ComboboxSelected>>")
        widget.interpreter.run_script(widget.get_option("command"), str(value))

    values: tuple[object, ...] = ()
    if widget.kind == "combobox":
        values = tcl.split_list(widget.get_option("values"))
    elif widget.kind == "scale":
        values = (widget.options.get("from", 0), widget.options.get("to", 100))
    name = widget.get_option("label")
    return [
        Control(f"{name} {value}".strip(), functools.partial(select_value, value))
        for value in values
    ]
