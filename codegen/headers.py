"""Writes the public headers: prototypes from the table, and the THGenerate family."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from elements import ELEMENTS, SETS, Element
from table import Row

MARKER = "/* @PROTOTYPES@ */"

GENERIC_FRAME = f"""\
#ifndef TH_GENERIC_FILE
#define TH_GENERIC_FILE "{{header}}"
#else

{MARKER}

#endif
"""


def _prototypes(row: Row) -> Iterator[str]:
    if row.comment:
        yield "\n/* " + "\n * ".join(row.comment) + " */"
    if row.header.startswith("generic/"):
        for each in row.for_each_source():
            name = re.sub(r"TH\{T\}(\w+?_)(\w+)", r"TH\1(\2)", each.name)
            yield f"TH_API {replace(each, name=name).declaration()};"
    else:
        yield from (f"TH_API {each.declaration()};" for each in row.instances())


def _declarations(header: str, rows: list[Row]) -> str:
    """A generic header is included for more types than some of its rows have."""
    included_for = SETS["floating" if header == "generic/THTensorLapack.h" else "numeric"]
    lines: list[str] = []
    for elements, run in groupby(rows, key=lambda row: row.elements):
        body = [line for row in run for line in _prototypes(row)]
        if header.startswith("generic/") and not set(included_for) <= set(elements):
            test = " || ".join(f"defined(TH_REAL_IS_{e.name.upper()})" for e in elements)
            body = [f"#if {test}", *body, "#endif"]
        lines += body
    return "\n".join(lines).strip()


def _generator_frame(name: str, summary: str, body: Iterable[str]) -> str:
    return "\n".join(
        [
            f"/* Includes TH_GENERIC_FILE {summary}. */",
            "#ifndef TH_GENERIC_FILE",
            f'#error "define TH_GENERIC_FILE before including {name}"',
            "#endif",
            "",
            *body,
            "",
        ]
    )


def _one_type(element: Element) -> tuple[str, str]:
    half = element.name == "Half"
    macros = {
        "real": element.real,
        "accreal": element.accreal,
        "Real": element.name,
        "THInf": element.largest,
        f"TH_REAL_IS_{element.name.upper()}": "",
        "TH_CONVERT_REAL_TO_ACCREAL(x)": "TH_half2float(x)" if half else "((accreal)(x))",
        "TH_CONVERT_ACCREAL_TO_REAL(x)": "TH_float2half(x)" if half else "((real)(x))",
    }
    body = [
        *(['#include "THHalf.h"', ""] if half else []),
        *(f"#define {macro} {value}".rstrip() for macro, value in macros.items()),
        "#include TH_GENERIC_FILE",
        *(f"#undef {macro.removesuffix('(x)')}" for macro in macros),
        "",
        "#ifndef THGenerateManyTypes",
        "#undef TH_GENERIC_FILE",
        "#endif",
    ]
    name = f"THGenerate{element.name}Type.h"
    return name, _generator_frame(name, f"for {element.real}", body)


def _many_types(group: str, elements: tuple[Element, ...]) -> tuple[str, str]:
    """THGenerateManyTypes keeps TH_GENERIC_FILE alive. Whoever defined it clears both."""
    outermost = f"TH_GENERATING_{group.upper()}_TYPES"
    body = [
        "#ifndef THGenerateManyTypes",
        "#define THGenerateManyTypes",
        f"#define {outermost}",
        "#endif",
        "",
        *(f'#include "THGenerate{element.name}Type.h"' for element in elements),
        "",
        f"#ifdef {outermost}",
        f"#undef {outermost}",
        "#undef THGenerateManyTypes",
        "#undef TH_GENERIC_FILE",
        "#endif",
    ]
    name = f"THGenerate{group}Types.h"
    return name, _generator_frame(name, "for " + ", ".join(e.real for e in elements), body)


def public_headers(rows: list[Row], templates: Path) -> dict[str, str]:
    """Every installed header, by its name under include/TH."""
    files = {
        path.relative_to(templates).as_posix(): path.read_text(encoding="utf-8")
        for path in templates.rglob("*.h")
    }
    for header in dict.fromkeys(row.header for row in rows):
        frame = files.get(header, GENERIC_FRAME.format(header=header))
        own = [row for row in rows if row.header == header]
        files[header] = frame.replace(MARKER, _declarations(header, own))
    files.update(_one_type(element) for element in ELEMENTS)
    groups = {
        "Float": SETS["floating"],
        "Int": SETS["integer"],
        "All": SETS["floating"] + SETS["integer"],
    }
    files.update(_many_types(group, elements) for group, elements in groups.items())
    return files
