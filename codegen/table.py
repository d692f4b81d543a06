"""Reads the API tables, whose first lines describe their format."""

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
    computes: bool = False
    element: Element | None = None
    source: Element | None = None
    index_base: int | None = None  # None if nothing depends on it

    def declaration(self) -> str:
        space = "" if self.returns.endswith("*") else " "
        parameters = "" if self.kind == "variable" else f"({self.parameters or 'void'})"
        return f"{self.returns}{space}{self.name}{parameters}"

    def for_each_source(self) -> Iterator[Row]:
        if "{S}" not in self.name:
            yield self
            return
        for source in ELEMENTS:
            name = self.name.replace("{S}", source.name)
            parameters = self.parameters.replace("{S}", source.name)
            parameters = parameters.replace("{CS}", source.cuda_name)
            yield replace(self, name=name, parameters=parameters, source=source)

    def instances(self) -> Iterator[Row]:
        """The row once for each function that it stands for."""
        for row in self.for_each_source():
            if not row.elements:
                yield row
            for element in row.elements:
                yield replace(
                    row,
                    name=row.name.replace("{T}", element.name).replace("{C}", element.cuda_name),
                    returns=element.spell(row.returns),
                    parameters=element.spell(row.parameters),
                    element=element,
                )


def parameters_of(text: str) -> dict[str, str]:
    """Maps each name in a C parameter list to its type."""
    parts = (" ".join(part.split()).removesuffix("[]") for part in text.split(","))
    found = (re.fullmatch(r"(.*?) ?(\w+)", re.sub(r"\(\*(\w+)\).*", r"*\1", p)) for p in parts)
    return {match[2]: match[1] for match in found if match and match[1]}


def generic_spelling(name: str) -> str:
    """TH{T}Tensor_cadd is THTensor_(cadd). Other names stay as they are."""
    return re.sub(r"^TH(?:\{T\}|\{(C)\})(\w+?_)(\w+)", r"TH\1\2(\3)", name)


def _elements(place: str, types: str) -> tuple[Element, ...]:
    try:
        return tuple(element for word in types.split() for element in SETS[word])
    except KeyError as unknown:
        raise TableError(f"{place}: there is no type or set {unknown}") from None


def _row(place: str, line: str, header: str, prefix: str) -> Row:
    try:
        name, types, returns, parameters, action = (cell.strip() for cell in line.split("|"))
        kind, *settings = action.split()
        options = dict(setting.split("=") for setting in settings)
    except ValueError:
        message = "expected NAME | TYPES | RETURNS | PARAMETERS | KIND name=value..."
        raise TableError(f"{place}: {message}") from None
    elements = _elements(place, types)
    return Row(place, header, prefix + name, elements, returns, parameters, kind, options, ())


def _for_device(text: str) -> str:
    """A type or a parameter list of TH's, as THC has it."""
    text = re.sub(r"\bTH(Tensor|Storage)\b", r"THC\1", text)
    text = re.sub(r"\bTH(?:Float|(Bool|Byte|Int|Long|Double))Tensor\b", r"THCuda\1Tensor", text)
    return text.replace("THAllocator", "THCDeviceAllocator").replace(", THGenerator *generator", "")


def _borrowed(place: str, line: str, header: str, prefix: str, lender: list[Row]) -> Iterator[Row]:
    types, names, *changes = (cell.strip() for cell in line.removeprefix("=").split("|"))
    by_name = {row.name: row for row in lender}
    for name in names.split():
        row = by_name.get(prefix.replace("{C}", "{T}") + name)
        if not row:
            raise TableError(f"{place}: TH has no {name}")
        parameters = ", ".join(filter(None, ["THCState *state", _for_device(row.parameters)]))
        yield replace(
            row,
            place=place,
            header=header,
            name=prefix + name,
            elements=_elements(place, types),
            returns=_for_device(row.returns),
            parameters=parameters.replace("int dim", "long dim") if changes else parameters,
            comment=(),
        )


def _read_table(path: Path, lender: list[Row] | None = None) -> list[Row]:
    """With a `lender`, which is TH's table, the rows are THC's."""
    rows: list[Row] = []
    comment: list[str] = []
    header = prefix = computes = ""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        place = f"{path}:{number}"
        if section := re.fullmatch(r"\[(\S+) ?(\S*)\]( computes|)", line):
            header, prefix, computes = section.groups()
        elif line.startswith("##"):
            comment.append(line[2:].strip())
        elif line.strip() and not line.startswith("#"):
            found = (
                _borrowed(place, line, header, prefix, lender or [])
                if line.startswith("=")
                else [_row(place, line, header, prefix)]
            )
            for row in found:
                elements = tuple(e.on_device() if lender else e for e in row.elements)
                rows.append(
                    replace(row, elements=elements, comment=tuple(comment), computes=bool(computes))
                )
                comment = []
    return rows


def read_tables() -> dict[str, list[Row]]:
    """The rows of each library."""
    folder = Path(__file__).parent
    th = _read_table(folder / "th.api") + _read_table(folder / "th-later.api")
    return {"TH": th, "THC": _read_table(folder / "thc.api", th)}
