"""Writes the functions of the census library, each of which times the real one."""

from __future__ import annotations

from table import Row, parameters_of


def _function(library: str, row: Row) -> str:
    call = f"real_function({', '.join(parameters_of(row.parameters))})"
    statement = f"{call};" if row.returns == "void" else f"return {call};"
    return f"{row.declaration()} {{\n    COUNT_CALL({library}, {row.name});\n    {statement}\n}}\n"


def census_file(library: str, rows: list[Row]) -> str:
    """C cannot pass on a variable number of arguments, so such functions go uncounted."""
    functions = [
        _function(library, each)
        for row in rows
        for each in row.instances()
        if each.kind != "variable" and "..." not in each.parameters
    ]
    head = f'/* Generated from codegen/{library.lower()}.api. */\n#include "census.h"\n'
    return "\n".join([head, f"#include <{library}.h>\n", *functions])
