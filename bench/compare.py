"""Times Wick beside the original libTH, PyTorch if this Python has it, and memcpy."""

from __future__ import annotations

import argparse
import re
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean

from chart import draw
from timing import MEMCPY, ORIGINAL, PYTORCH, WICK, Result, Size, measure

RIVALS = (ORIGINAL, PYTORCH, MEMCPY)
HEADLINE = (Size("float", 256), Size("float", 2048))
SIZES = (
    "float:4 float:48 float:256 float:2048 float:3001 double:300 double:2100 int:300 int:3001 "
    "float:6001:dense"
)


def parse_size(text: str) -> Size:
    found = re.fullmatch(r"(float|double|int):(\d+)(:dense)?", text)
    if not found or int(found[2]) < 4:
        raise argparse.ArgumentTypeError(
            f"{text} is not like float:256, int:48 or double:900:dense"
        )
    return Size(found[1], int(found[2]), bool(found[3]))


def print_row(result: Result) -> None:
    micro = result.seconds[WICK] * 1e6
    gains = (f"{result.gain(r):8.2f}x" if r in result.seconds else " " * 9 for r in RIVALS)
    print(
        f"{result.name:23} {result.size!s:12} {micro:10.{3 if micro < 10 else 1}f}",
        *gains,
        f"{result.extra_bytes / 1e6:9.1f}",
        flush=True,
    )


def print_summary(title: str, results: list[Result], rival: str) -> None:
    rivalled = [result for result in results if rival in result.seconds]
    if rivalled:
        worst = min(rivalled, key=lambda result: result.gain(rival))
        mean = geometric_mean(result.gain(rival) for result in rivalled)
        print(
            f"{title:24} {mean:6.2f}x {rival:8} over {len(rivalled):3} cases;",
            f"least {worst.gain(rival):.2f}x, {worst.name} {worst.size}",
        )


def summarise(results: list[Result], chart: Path) -> None:
    bulk = [result for result in results if MEMCPY in result.seconds]
    headline = [result for result in bulk if result.size in HEADLINE]
    print("\nGeometric means of the bulk cases, and against memcpy, of the dense ones")
    for size in dict.fromkeys(result.size for result in bulk):
        sized = [result for result in bulk if result.size == size]
        print_summary(str(size), sized, ORIGINAL)
        print_summary(str(size), sized, PYTORCH)
        print_summary(str(size), [result for result in sized if result.group == "dense"], MEMCPY)
    for rival in (ORIGINAL, PYTORCH):
        print_summary("all sizes", bulk, rival)
        print_summary("float:256 and float:2048", headline, rival)
    gains = {
        name: {
            rival: geometric_mean(each.gain(rival) for each in headline if each.name == name)
            for rival in (ORIGINAL, PYTORCH)
            if rival in headline[0].seconds
        }
        for name in dict.fromkeys(result.name for result in headline)
    }
    if any(gains.values()):
        ordered = dict(sorted(gains.items(), key=lambda case: -next(iter(case[1].values()))))
        draw(chart, "Wick's speed-up on floats: geometric mean of sides 256 and 2048", ordered)
        print(f"The chart is in {chart}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=parse_size, help=f"by default, {SIZES}")
    parser.add_argument("--build", type=Path, default=Path(), help="Wick's build folder")
    parser.add_argument("--original", type=Path, help="the folder of the original libTH.so.0")
    parser.add_argument("--only", action="append", help="a shell pattern for the names of cases")
    options = parser.parse_args()
    folders = {WICK: options.build / ".libs"}
    if options.original:
        folders[ORIGINAL] = options.original
    for folder in folders.values():
        if not (folder / "libTH.so.0").exists():
            parser.error(f"there is no libTH.so.0 in {folder}")

    def wanted(name: str) -> bool:
        return any(fnmatch(name, pattern) for pattern in options.only or ["*"])

    print(f"{'case':23} {'size':12} {'Wick (us)':>10}", *(f"{r:>9}" for r in RIVALS), " extra MB")
    worker, pytorch, results = options.build / "bench/worker", bool(find_spec("torch")), []
    for size in options.sizes or map(parse_size, SIZES.split()):
        for result in measure(size, worker, folders, pytorch, wanted):
            print_row(result)
            results.append(result)
    summarise(results, options.build / "bench/speed.svg")


if __name__ == "__main__":
    main()
