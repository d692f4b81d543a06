"""Reads the API table, whose first lines describe its format."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from elements import ELEMENTS, SETS, Element


class TableError(Exception):
    """A mistake in the table, with its place."""


@dataclass(frozen=True)
class Row:
    place: str
    header: str
    name: str
    elements: tuple[Element, ...]
    returns: str
    parameters: str
    kind: str
    options: dict[str, str]
    comment: tuple[str, ...]
    element: Element | None = None
    source: Element | None = None

    def declaration(self) -> str:
        space = "" if self.returns.endswith("*") else " "
        parameters = "" if self.kind == "variable" else f"({self.parameters or 'void'})"
        return f"{self.returns}{space}{self.name}{parameters}"

    def for_each_source(self) -> Iterator[Row]:
        if "{S}" not in self.name:
            yield self
            return
        for source in ELEMENTS:
            name, parameters = (t.replace("{S}", source.name) for t in (self.name, self.parameters))
            yield replace(self, name=name, parameters=parameters, source=source)

    def instances(self) -> Iterator[Row]:
        """The row once for each function that it stands for."""
        for row in self.for_each_source():
            if not row.elements:
                yield row
            for element in row.elements:
                yield replace(
                    row,
                    name=row.name.replace("{T}", element.name),
                    returns=element.spell(row.returns),
                    parameters=element.spell(row.parameters),
                    element=element,
                )


def _row(place: str, line: str, header: str, prefix: str, comment: list[str]) -> Row:
    try:
        name, types, returns, parameters, action = (cell.strip() for cell in line.split("|"))
        kind, *settings = action.split()
        options = dict(setting.split("=") for setting in settings)
        elements = tuple(element for word in types.split() for element in SETS[word])
    except ValueError:
        message = "expected NAME | TYPES | RETURNS | PARAMETERS | KIND name=value..."
        raise TableError(f"{place}: {message}") from None
    except KeyError as unknown:
        raise TableError(f"{place}: there is no type or set {unknown}") from None
    return Row(
        place, header, prefix + name, elements, returns, parameters, kind, options, tuple(comment)
    )


def read_table(path: Path) -> list[Row]:
    rows: list[Row] = []
    comment: list[str] = []
    header = prefix = ""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if section := re.fullmatch(r"\[(\S+) ?(\S*)\]", line):
            header, prefix = section.groups()
        elif line.startswith("##"):
            comment.append(line[2:].strip())
        elif line.strip() and not line.startswith("#"):
            rows.append(_row(f"{path}:{number}", line, header, prefix, comment))
            comment = []
    return rows
