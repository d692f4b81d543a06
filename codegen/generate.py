"""Generates libTH's headers, wrappers and export list from th.api."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from headers import public_headers
from table import TableError, read_table
from wrappers import read_helpers, wrapper

ROOT = Path(__file__).resolve().parent.parent

WRAPPERS_HEAD = """\
/* Generated from codegen/th.api. */
#include "legacy/ops.h"
#include "legacy/sizes.h"
#include "legacy/views.h"
"""


def generated_files() -> dict[str, str]:
    rows = read_table(ROOT / "codegen/th.api")
    symbols = [instance for row in rows for instance in row.instances()]
    helpers = read_helpers([*ROOT.glob("th/legacy/*.h"), *ROOT.glob("core/include/wick/*.h")])
    wrappers = [wrapper(row, helpers) for row in symbols if row.kind not in ("manual", "variable")]
    # The version script has no name, so a client linked against Wick can still use the original.
    exports = "".join(f"        {row.name};\n" for row in symbols)
    headers = public_headers(rows, ROOT / "th/include/TH")
    return {
        "wrappers.c": "\n".join([WRAPPERS_HEAD, *wrappers]),
        "libTH.map": f"{{\n    global:\n{exports}    local:\n        *;\n}};\n",
        **{f"include/TH/{name}": text for name, text in headers.items()},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="where the files go")
    directory: Path = parser.parse_args().directory
    try:
        files = generated_files()
    except TableError as error:
        sys.exit(str(error))
    for name, text in files.items():
        path = directory / name
        # An unchanged file keeps its time, so that make does not rebuild what includes it.
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
