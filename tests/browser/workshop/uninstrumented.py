"""Runs a learner's Python without instrumentation. It shares no code with the judge."""

import json
import math
import sys

MAX_LINE_COUNT = 50_000


class LineLimitError(Exception):
    pass


def format_value(value):
    if isinstance(value, float) and math.isinf(value):
        return "math.inf" if value > 0 else "-math.inf"
    return repr(value).replace("'", '"')


def load_program(texts_json, function_name):
    """Returns a function from a board and a side to the JSON of the call's outcome."""
    namespace, node_count = {}, 0
    for text in json.loads(texts_json):
        exec(text, namespace)  # noqa: S102
    final_score = namespace["final_score"]

    def count_node(*args):
        nonlocal node_count
        node_count += 1
        return final_score(*args)

    def run_on_board(board, turn):
        nonlocal node_count
        node_count, cells = 0, [mark.strip(".") for mark in board]
        argument_count = {"score": 2, "alpha_beta": 4}.get(function_name, 1)
        value = namespace[function_name](*(cells, turn, -math.inf, math.inf)[:argument_count])
        texts = [format_value(cell) for cell in cells]
        return json.dumps({"value": format_value(value), "cells": texts, "nodeCount": node_count})

    namespace["final_score"] = count_node
    return run_on_board


def get_error(texts_json, function_name, board, turn):
    """Returns the exception of loading the program and, unless `board` is empty, of calling it."""
    line_count = 0

    def count_line(frame, event, argument):
        nonlocal line_count
        line_count += 1
        if line_count > MAX_LINE_COUNT:
            raise LineLimitError
        return count_line

    sys.settrace(count_line)
    try:
        run_on_board = load_program(texts_json, function_name)
        if board:
            run_on_board(board, turn)
    except Exception as error:  # noqa: BLE001
        return f"{type(error).__name__}: {getattr(error, 'msg', error)}"
    finally:
        sys.settrace(None)
    return None
