"""Bytecode patterns that narrow the set of values on which a function can depend."""

from __future__ import annotations

import dis
import functools
import types
from typing import Callable, Iterator, NamedTuple

ADDITION_OPCODES = ("INPLACE_ADD", "BINARY_ADD")
CONSTANT_OPCODES = ("LOAD_CONST", "LOAD_SMALL_INT")
ATTRIBUTE_OPCODES = ("LOAD_ATTR", "LOAD_METHOD")
CONTROL_FLOW_OPCODES = ("JUMP", "RETURN", "RAISE")


class NameAccess(NamedTuple):
    opname: str
    name: str
    is_increment: bool


@functools.lru_cache(maxsize=256)
def list_instructions(code: types.CodeType) -> list[dis.Instruction]:
    return list(walk_instructions(code))


@functools.lru_cache(maxsize=256)
def list_qualifier_globals(code: types.CodeType) -> list[str]:
    """Returns the globals on which `code` looks up an attribute."""
    instructions = list_instructions(code)
    return sorted(
        {
            instruction.argval
            for instruction, successor in zip(instructions, instructions[1:])
            if instruction.opname == "LOAD_GLOBAL" and successor.opname in ATTRIBUTE_OPCODES
        }
    )


@functools.lru_cache(maxsize=256)
def list_name_accesses(code: types.CodeType, monitored_names: frozenset[str]) -> list[NameAccess]:
    """Returns the distinct accesses of `code` to globals and attributes, and its class patterns,
    except those that a global in `monitored_names` guards.
    """
    instructions = list_instructions(code)
    increment_indices = set(find_increments(instructions))
    guarded_indices = find_guarded_instructions(instructions, monitored_names.__contains__)
    accesses = (
        NameAccess(instruction.opname, instruction.argval, index in increment_indices)
        for index, instruction in enumerate(instructions)
        if index not in guarded_indices
        and (instruction.opcode in dis.hasname or instruction.opname == "MATCH_CLASS")
    )
    return list(dict.fromkeys(accesses))


def describe_code(code: types.CodeType) -> object:
    """Returns everything that determines the behaviour of `code`, as plain data."""
    constants = [
        describe_code(constant) if isinstance(constant, types.CodeType) else constant
        for constant in code.co_consts
    ]
    parameters = code.co_argcount, code.co_kwonlyargcount, code.co_flags, code.co_varnames
    handlers = getattr(code, "co_exceptiontable", b"")
    return code.co_code, constants, code.co_names, code.co_freevars, parameters, handlers


def walk_instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    """Yields the instructions of `code` and of every code object nested in it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from walk_instructions(constant)


def find_guarded_instructions(
    instructions: list[dis.Instruction], is_monitored: Callable[[str], bool]
) -> set[int]:
    """Returns the indices that follow, in one basic block, an attribute lookup on a monitored
    global.

    `is_monitored` takes the global's name. Such an instruction cannot run without that lookup.
    """
    indices, is_guarded = set(), False
    for index, (instruction, successor) in enumerate(zip(instructions, instructions[1:])):
        if instruction.is_jump_target or any(
            name in instruction.opname for name in CONTROL_FLOW_OPCODES
        ):
            is_guarded = False
        if instruction.opname == "LOAD_GLOBAL" and successor.opname in ATTRIBUTE_OPCODES:
            is_guarded = is_guarded or is_monitored(instruction.argval)
        if is_guarded:
            indices.add(index)
    return indices


def find_increments(instructions: list[dis.Instruction]) -> Iterator[int]:
    """Yields the indices of the load and the store in each `n += 1`, `n = n + 1` and `a.n += 1`."""
    for start, load in enumerate(instructions):
        successors = instructions[start + 1 : start + 5]
        if len(successors) < 4:
            continue
        operand, operator = successors[:2]
        if type(operand.argval) is not int or operand.opname not in CONSTANT_OPCODES:
            continue
        is_addition = operator.opname in ADDITION_OPCODES or operator.argrepr in ("+=", "+")
        is_global = load.opname == "LOAD_GLOBAL" and successors[2].opname == "STORE_GLOBAL"
        is_field = (
            load.opname == "LOAD_ATTR"
            and instructions[start - 1].opname in ("DUP_TOP", "COPY")
            and successors[2].opname in ("ROT_TWO", "SWAP")
            and successors[3].opname == "STORE_ATTR"
        )
        if not is_addition or not (is_global or is_field):
            continue
        successors = successors[:3] if is_global else successors
        is_one_block = not any(instruction.is_jump_target for instruction in successors)
        if is_one_block and successors[-1].argval == load.argval:
            yield from (start, start + len(successors))
