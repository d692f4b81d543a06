"""Prints each call that wick-migrate can rewrite, for TH or THC."""

import sys
from pathlib import Path

CODEGEN = Path(__file__).resolve().parents[2] / "codegen"
sys.path.insert(0, str(CODEGEN))

from replacements import form_of  # noqa: E402
from table import generic_spelling, parameters_of, read_tables  # noqa: E402

LIBRARY = sys.argv[1]
BY_NAME = {
    **dict.fromkeys(["k", "m", "n", "lda", "ldb", "ldc"], "3"),
    **dict.fromkeys(["dim", "incx", "incy"], "one"),
    **dict.fromkeys(["keepdim", "biased", "descending", "sorted", "accumulate"], "pass"),
    **dict.fromkeys(["trans", "transa", "transb"], "'t'"),
    "p": "0.5",
    "high": "7",
}
VECTORS = {"addmv": "c b", "addr": "a b", "put": "x"}


def argument(row, name, c_type):
    if "Tensor" in c_type:
        op = row.name.rpartition("_")[2]
        if name in VECTORS.get(op, "").split():
            return "o.vector"
        if op.endswith("bmm") and (name in ("a", "b") or (name, op) == ("c", "baddbmm")):
            return "o.batch"
        if name == "index":
            return "line" if op.startswith("index") or op == "put" else "positions"
        if name == "p":
            return "doubles" if "Double" in c_type else "chancesFloat"
        if "Bool" in c_type:
            return "bools"
        if name == "shape":
            return "o.a"
        if name in ("mask", "indices"):
            return name
        return "bytes" if name == "out" and "Byte" in c_type else f"o.{name}"
    if c_type.endswith("real *"):
        return f"o.{'y' if name == 'out' else name}->storage->data"
    if name in ("state", "generator"):
        return name
    return "value" if c_type.endswith("real") else BY_NAME.get(name, "pass + 2.6")


print("static void own(run)(void) {")
for table_row in read_tables()[LIBRARY]:
    form = form_of(table_row)
    if not form or form.arguments is None or not (LIBRARY == "TH" or form.on_device):
        continue
    if "{S}" in table_row.name or not table_row.elements:
        continue
    arguments = [argument(table_row, *p) for p in parameters_of(table_row.parameters).items()]
    call = f"{generic_spelling(table_row.name)}({', '.join(arguments)})"
    returns = "" if table_row.returns == "void" else "returned = "
    print(
        "#if",
        " || ".join(f"defined({LIBRARY}_REAL_IS_{e.name.upper()})" for e in table_row.elements),
    )
    print(f'TRY("{table_row.name}") {{\n    {returns}{call};\n}}\n#endif')
print("}")
