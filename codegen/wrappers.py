"""Writes each public function as a call of its helper, matching their parameters by name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from table import Row, TableError, parameters_of

CONSTANT_PREFIXES = {
    "wick_op": "WICK_OP_",
    "wick_dtype": "WICK_",
    "th_conv_form": "TH_CONV_",
    "thc_route": "THC_",
}

# The kinds that return indices, and in which parameter. In THC they count from the index base.
RETURNED_INDICES = {
    **dict.fromkeys(["reduce", "kthvalue", "median", "sort", "topk"], "indices"),
    **dict.fromkeys(["nonzero", "multinomial", "alias_draw"], "out"),
}

IMPLIED = {"const wick_context *": "TH_CONTEXT", "wick_device": "th_device_of(NULL)"}


@dataclass(frozen=True)
class Helper:
    name: str
    returns: str
    slots: dict[str, str]


def read_helpers(headers: Iterable[Path]) -> dict[str, Helper]:
    declaration = re.compile(r"^(?:static inline )?(\w+ \*?)((?:thc?|wick)_\w+)\(([^()]*)\)", re.M)
    return {
        name: Helper(name, returns.strip(), parameters_of(parameters))
        for header in headers
        for returns, name, parameters in declaration.findall(header.read_text(encoding="utf-8"))
    }


def _convert(value: str, c_type: str, slot_type: str) -> str:
    if c_type == "half":
        value, c_type = f"THC_half2float({value})", "float"
    if (c_type, slot_type) == ("long", "int"):
        return f"thc_narrow({value})"
    if slot_type == "wick_scalar":
        return f"wick_{'real' if re.search('float|double', c_type) else 'int'}({value})"
    if re.search(r"th_tensor|th_storage|wick_generator", slot_type):
        return f"({slot_type}){value}"
    return value


def _array(values: dict[str, str], slot_type: str) -> str:
    item = slot_type.removesuffix("*").removesuffix("const ").removeprefix("const ").strip()
    if item == "void":
        return f"({next(iter(values.values()))}[]){{{', '.join(values)}}}"
    items = ", ".join(_convert(value, c_type, item) for value, c_type in values.items())
    return f"({item}[]){{{items}}}"


class _Call:
    """The arguments with which one public function calls its helper."""

    def __init__(self, row: Row, helper: Helper) -> None:
        self.row = row
        self.parameters = parameters_of(row.parameters)
        self.unused = {*self.parameters, *row.options} - {
            "ignore",
            row.options.get("ignore"),
            "state",
        }
        self.arguments = [self._argument(slot, c_type) for slot, c_type in helper.slots.items()]
        if self.unused:
            raise TableError(f"{row.place}: {helper.name} has no use for {sorted(self.unused)}")

    def _numbered(self, stem: str) -> dict[str, str]:
        return {n: t for n, t in self.parameters.items() if re.fullmatch(rf"{stem}\d", n)}

    def _argument(self, slot: str, slot_type: str) -> str:
        row = self.row
        value = row.options.get(slot, slot)
        numbered = self._numbered(slot)
        self.unused -= {slot, value, *numbered}
        if value in self.parameters and self.parameters[value] != "THCState *":
            c_type = self.parameters[value]
            if not slot_type.endswith("*") or c_type.endswith("*"):
                return _convert(value, c_type, slot_type)
            return f"&{value}" if "void" in slot_type else _array({value: c_type}, slot_type)
        if numbered:
            return _array(numbered, slot_type)
        if slot == "result" or value == "new":
            return f"&{slot}"
        if slot in row.options:
            return _convert(CONSTANT_PREFIXES.get(slot_type, "") + value, "int", slot_type)
        if slot_type == "wick_dtype" and row.element:
            return (row.source if slot == "source_dtype" and row.source else row.element).dtype
        if slot == "index_base":
            return str(row.index_base)
        if slot_type in IMPLIED:
            return IMPLIED[slot_type]
        if slot == "generator" and "state" in self.parameters:
            return "thc_generator()"
        if slot == "count":
            return str(len({name[-1] for name in self._numbered(r"\w+")}))
        return "NULL" if slot_type.endswith("*") else _convert("0", "int", slot_type)


def _returning(row: Row, helper: Helper, call: str) -> list[str]:
    """The statements that make the call, raise any error, and return what the function should."""
    cast = f"({row.returns})" if row.returns.endswith("*") else ""
    if helper.returns == "wick_status":
        call = f"th_core({call}, TH_PLAIN)"
    elif helper.returns != "th_status":
        return [f"{call};" if row.returns == "void" else f"return {cast}{call};"]
    if row.returns == "void":
        return [f"th_check({call.replace('&result', 'NULL')});"]
    if row.options.get("out") == "new":
        return [
            "th_tensor out = TH_FRESH_TENSOR, *result = NULL;",
            f"th_check(th_adopt({call}, &out, &result));",
            f"return {cast}result;",
        ]
    held = helper.slots["result"].removesuffix("*").strip()
    value = f"{cast}result"
    if held == "wick_scalar":
        member = "real" if re.search("half|float|double", row.returns) else "integer"
        value = f"({row.returns})result.as.{member}"
        if row.returns == "half":
            value = "THC_float2half((float)result.as.real)"
    held = row.returns if held == "void" else held
    declaration = f"{held}result = NULL;" if held.endswith("*") else f"{held} result = {{0}};"
    return [declaration, f"th_check({call});", f"return {value};"]


def _entering(row: Row) -> list[str]:
    """The statements with which a function of THC begins."""
    parameters = parameters_of(row.parameters)
    if parameters.get("state") != "THCState *":
        return []
    if not row.computes:
        return ["thc_enter(state);"]
    tensors = [name for name, t in parameters.items() if re.fullmatch(r"THCuda\w*Tensor \*", t)]
    return [
        f"if (!thc_admit(state, (const void *[]){{{', '.join(tensors)}}}, {len(tensors)}))",
        "    return;" if row.returns == "void" else f"    return ({row.returns}){{0}};",
    ]


def _helper_name(row: Row) -> str:
    return row.kind if row.kind.startswith(("wick_", "thc_")) else f"th_{row.kind}"


def _returned_indices(row: Row) -> str | None:
    parameters, name = parameters_of(row.parameters), RETURNED_INDICES.get(row.kind)
    return name if "state" in parameters and name in parameters else None


def with_twins(rows: list[Row], helpers: dict[str, Helper]) -> Iterator[Row]:
    """A row that depends on the index base is followed by its twin, which counts from 0."""
    for row in rows:
        helper = helpers.get(_helper_name(row))
        if _returned_indices(row) or (helper and "index_base" in helper.slots):
            yield replace(row, index_base=1)
            yield replace(row, index_base=0, name=f"{row.name}_from0")
        else:
            yield row


def wrapper(row: Row, helpers: dict[str, Helper]) -> str:
    """The definition of one instance of a row."""
    if row.kind == "nothing":
        return f"{row.declaration()} {{{''.join(_entering(row))}}}\n"
    helper = helpers.get(_helper_name(row))
    if not helper:
        raise TableError(f"{row.place}: no header declares a helper for the kind {row.kind}")
    call = f"{helper.name}({', '.join(_Call(row, helper).arguments)})"
    if row.index_base and (indices := _returned_indices(row)):
        call = f"thc_count_from_one({call}, (th_tensor *){indices})"
    statements = [*_entering(row), *_returning(row, helper, call)]
    if "ignore" in row.options:
        statements.insert(0, f"(void){row.options['ignore']};")
    return "".join([f"{row.declaration()} {{\n", *(f"    {s}\n" for s in statements), "}\n"])
