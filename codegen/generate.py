"""Generates the headers, wrappers and export lists of libTH and libTHC, and migration rules."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from census import census_file
from headers import public_headers
from rules import docs_table, rules_file
from table import Row, TableError, read_tables
from wrappers import Helper, read_helpers, with_twins, wrapper

ROOT = Path(__file__).resolve().parent.parent

# Declared by hand, since C cannot spell its type.
CPP_ONLY = {"THC": ["THCCachingAllocator_getCudaFreeMutex"]}


# What declares the helpers that only one library has.
OWN_HEADER = {"TH": "place.h", "THC": "ops.h"}


def helpers_of(library: str) -> dict[str, Helper]:
    shared = [*ROOT.glob("th/legacy/*.h"), *ROOT.glob("core/include/wick/*.h")]
    return read_helpers([*shared, ROOT / library.lower() / OWN_HEADER[library]])


def library_files(library: str, rows: list[Row]) -> dict[str, str]:
    folder, helpers = library.lower(), helpers_of(library)
    symbols = [instance for row in rows for instance in row.instances()]
    included = ["legacy/ops.h", "legacy/sizes.h", "legacy/views.h", OWN_HEADER[library]]
    head = "".join(f'#include "{header}"\n' for header in included)
    wrappers = [wrapper(row, helpers) for row in symbols if row.kind not in ("manual", "variable")]
    # The version script has no name, so a client linked against Wick can still use the original.
    names = [row.name for row in symbols] + CPP_ONLY.get(library, [])
    exports = "".join(f"        {name};\n" for name in names)
    public = public_headers(library, rows, ROOT / folder / "include" / library)
    return {
        f"{folder}-wrappers.c": "\n".join(
            [f"/* Generated from codegen/{folder}.api. */\n{head}", *wrappers]
        ),
        f"{folder}-census.c": census_file(library, rows),
        f"lib{library}.map": f"{{\n    global:\n{exports}    local:\n        *;\n}};\n",
        **{f"include/{library}/{name}": text for name, text in public.items()},
    }


def generated_files() -> dict[str, str]:
    plain = read_tables()
    tables = {name: list(with_twins(rows, helpers_of(name))) for name, rows in plain.items()}
    return {
        **library_files("TH", tables["TH"]),
        **library_files("THC", tables["THC"]),
        "migration-rules.c": rules_file(tables),
        "replacements.md": docs_table(plain),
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
