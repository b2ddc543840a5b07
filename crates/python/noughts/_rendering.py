"""Renders boards as text and as SVG. `rows` are strings of "x", "o" and ".", from the top."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from ._game import Game, Move, get_cells

# The web page's colours.
_BACKGROUND_COLOR, _GRID_COLOR, _LABEL_COLOR, _HIGHLIGHT_COLOR = (
    "#faf6ee",
    "#cfc8b8",
    "#646776",
    "#f3e2a9",
)
_MARK_COLORS = {"x": "#c93d20", "o": "#0b7482"}
# In pixels.
_CELL_SIZE, _LABEL_MARGIN, _PADDING = 48, 22, 6
_MAX_IMAGE_SIZE = 480


def render_text(rows: list[str]) -> str:
    width = len(str(len(rows)))
    lines = [
        f"{len(rows) - row_index:>{width}}  {' '.join(row.upper())}"
        for row_index, row in enumerate(rows)
    ]
    letters = (chr(ord("a") + col) for col in range(len(rows[0])))
    return "\n".join([*lines, f"{'':>{width}}  {' '.join(letters)}"])


def render_svg(
    game: Game,
    rows: list[str],
    caption: str,
    highlighted_cells: Collection[Move],
    cell_labels: Mapping[Move, str],
) -> str:
    """Shades `highlighted_cells`, and writes `cell_labels` in their empty cells."""
    width, height = (
        _LABEL_MARGIN + count * _CELL_SIZE + _PADDING for count in (game.cols, game.rows)
    )
    scale = min(1, _MAX_IMAGE_SIZE / max(width, height))
    elements = [
        f"<title>{caption}</title>",
        f'<rect width="{width}" height="{height}" fill="{_BACKGROUND_COLOR}"/>',
    ]
    for move in get_cells(game):
        left, top = _LABEL_MARGIN + move.col * _CELL_SIZE, _PADDING + move.row * _CELL_SIZE
        x, y = left + _CELL_SIZE // 2, top + _CELL_SIZE // 2
        elements.append(
            f'<rect x="{left}" y="{top}" width="{_CELL_SIZE}" height="{_CELL_SIZE}" '
            f'fill="{_HIGHLIGHT_COLOR if move in highlighted_cells else "none"}" '
            f'stroke="{_GRID_COLOR}"/>'
        )
        elements.append(_render_mark(rows[move.row][move.col], x, y))
        if move in cell_labels:
            elements.append(_render_label(cell_labels[move], x, y))
        if move.col == 0:
            elements.append(_render_label(move.cell[1:], _LABEL_MARGIN // 2, y))
        if move.row == game.rows - 1:
            elements.append(_render_label(move.cell[0], x, height - _LABEL_MARGIN // 2))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {width} {height}" '
        f'width="{width * scale:.0f}" height="{height * scale:.0f}" font-family="sans-serif" '
        f'font-size="14" text-anchor="middle">{"".join(elements)}</svg>'
    )


def _render_mark(mark: str, x: int, y: int) -> str:
    if mark not in _MARK_COLORS:
        return ""
    stroke_attributes = (
        f'fill="none" stroke="{_MARK_COLORS[mark]}" stroke-width="5" stroke-linecap="round"'
    )
    if mark == "o":
        return f'<circle cx="{x}" cy="{y}" r="13" {stroke_attributes}/>'
    return f'<path d="M{x - 12} {y - 12}l24 24m0 -24l-24 24" {stroke_attributes}/>'


def _render_label(label: str, x: int, y: int) -> str:
    return f'<text x="{x}" y="{y + 5}" fill="{_LABEL_COLOR}">{label}</text>'
