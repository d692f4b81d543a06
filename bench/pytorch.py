"""The cases of bench/cases.c in PyTorch. It answers as bench/worker.c does."""

from __future__ import annotations

import sys
import timeit
from collections.abc import Callable

import torch

Cases = dict[str, Callable[[], object]]


def drawn(dtype: torch.dtype, *size: int) -> torch.Tensor:
    if dtype.is_floating_point:
        return torch.randn(size, dtype=dtype)
    return torch.randint(-30000, 30000, size, dtype=dtype)


def bulk_cases(dtype: torch.dtype, n: int) -> Cases:
    a, b, out = (drawn(dtype, n, n) for _ in range(3))
    positive, transposed, row, narrowed = b.abs(), b.t(), b[0].expand(n, n), a[:, : n // 2]
    flat, flat_out = a.view(-1), out.view(-1)
    doubles, doubles_out, halves = a.double(), b.double().clone(), a.half()
    pixels = torch.randint(256, (n, n // 3, 3), dtype=torch.uint8).permute(2, 0, 1)
    mask, truths = torch.rand(n, n) < 0.5, a > 0
    line_index, full_index = torch.randint(n, (n,)), torch.randint(n, (n, n))
    half_out, planes, joined = (drawn(dtype, *s) for s in [(n, n // 2), pixels.shape, (n, 2 * n)])
    selected, coordinates, line = a[mask], mask.nonzero(), a[0].clone()
    picked, top, ordered = (line, line_index.clone()), a.topk(min(10, n)), (out, full_index.clone())
    flat_ordered = (flat_out, ordered[1].view(-1))
    return {
        "fill": lambda: out.fill_(3),
        "copy": lambda: out.copy_(a),
        "copy_transposed": lambda: out.copy_(transposed),
        "copy_to_double": lambda: doubles_out.copy_(a),
        "copy_to_half": lambda: halves.copy_(a),
        "copy_from_half": lambda: out.copy_(halves),
        "copy_hwc_bytes_to_chw": lambda: planes.copy_(pixels),
        "cadd": lambda: torch.add(a, b, alpha=2, out=out),
        "cadd_transposed": lambda: torch.add(a, transposed, alpha=2, out=out),
        "cadd_expanded_row": lambda: torch.add(a, row, alpha=2, out=out),
        "mul_narrowed": lambda: torch.mul(narrowed, 2, out=half_out),
        "addcmul": lambda: torch.addcmul(a, b, positive, value=2, out=out),
        "clamp": lambda: torch.clamp(a, -1, 1, out=out),
        "gt_value": lambda: torch.gt(a, 0, out=truths),
        "masked_fill": lambda: out.masked_fill_(mask, 1),
        "masked_select": lambda: torch.masked_select(a, mask, out=selected),
        "nonzero": lambda: torch.nonzero(mask, out=coordinates),
        "sumall": a.sum,
        "maxall": a.max,
        "sum_dim0": lambda: torch.sum(a, 0, out=line),
        "sum_dim1": lambda: torch.sum(a, 1, out=line),
        "max_dim0": lambda: torch.max(a, 0, out=picked),
        "max_dim1": lambda: torch.max(a, 1, out=picked),
        "cumsum_dim0": lambda: torch.cumsum(a, 0, out=out),
        "cumsum_dim1": lambda: torch.cumsum(a, 1, out=out),
        "sort_rows": lambda: torch.sort(a, 1, out=ordered),
        "sort_flat": lambda: torch.sort(flat, 0, out=flat_ordered),
        "topk_10_rows": lambda: torch.topk(a, min(10, n), 1, out=top),
        "median_rows": lambda: torch.median(a, 1, out=picked),
        "index_select_rows": lambda: torch.index_select(a, 0, line_index, out=out),
        "index_select_cols": lambda: torch.index_select(a, 1, line_index, out=out),
        "index_add_rows": lambda: out.index_add_(0, line_index, a),
        "gather_dim1": lambda: torch.gather(a, 1, full_index, out=out),
        "cat_dim1": lambda: torch.cat((a, b), 1, out=joined),
        "bernoulli": lambda: out.bernoulli_(0.5),
        "sqrt": lambda: torch.sqrt(positive, out=out),
        "exp": lambda: torch.exp(a, out=out),
        "log": lambda: torch.log(positive, out=out),
        "tanh": lambda: torch.tanh(a, out=out),
        "sigmoid": lambda: torch.sigmoid(a, out=out),
        "pow_1.7": lambda: torch.pow(positive, 1.7, out=out),
        "normall_2": lambda: torch.linalg.vector_norm(a),
        "var_dim1": lambda: torch.var(a, 1, out=line),
        "uniform": out.uniform_,
        "normal": out.normal_,
        "exp_double": lambda: torch.exp(doubles, out=doubles_out),
    }


def product_cases() -> Cases:
    square, batch = drawn(torch.float, 3, 512, 512), drawn(torch.float, 3, 512, 16, 16)
    (s, t, u), (b, c, d) = square, batch
    i, j, k = torch.randint(10, (3, 256, 256), dtype=torch.int)
    image, kernel = torch.randn(1, 16, 32, 32), torch.randn(32, 16, 5, 5)
    plane, taps = torch.randn(1, 1, 256, 256), torch.randn(1, 1, 5, 5)
    return {
        "addmm_512": lambda: torch.mm(t, u, out=s),
        "baddbmm_512x16x16": lambda: torch.bmm(c, d, out=b),
        "addmm_int_256": lambda: torch.mm(j, k, out=i),
        "conv2Dmv_16to32_5x5": lambda: torch.conv2d(image, kernel),
        "conv2Dmul_256_5x5": lambda: torch.conv2d(plane, taps),
    }


def main() -> None:
    torch.manual_seed(1)
    cases = bulk_cases(getattr(torch, sys.argv[1]), int(sys.argv[2])) | product_cases()
    print(*cases, flush=True)
    for line in sys.stdin:
        _, name, times = line.split()
        print(timeit.timeit(cases[name], number=int(times)), flush=True)


if __name__ == "__main__":
    main()
