"""What takes the place of each legacy function in the core, by the kind of its row."""

from __future__ import annotations

import re
from dataclasses import dataclass

from table import Row, parameters_of


@dataclass(frozen=True)
class Form:
    """A call of the core. `arguments` follow the context, and are None if it cannot be automatic.

    An argument is a parameter's name, which becomes a view or a scalar as its type asks;
    `name:double`, `name:less_one` or `name:FLAG`; or anything else, as it stands.
    A resize is `result like input`, or `result along input dim length keepdim`.
    """

    function: str
    arguments: str | None = None
    resizes: tuple[str, ...] = ()
    on_device: bool = True


def _like(source: str) -> tuple[str, ...]:
    return (f"out like {source}",)


def _picking(function: str, more: str = "", length: str = "1", keepdim: str = "keepdim") -> Form:
    """THC's indices would count from 1, and the core's count from 0."""
    resizes = tuple(f"{result} along x dim {length} {keepdim}" for result in ("out", "indices"))
    return Form(function, f"out indices x dim {more}", resizes, on_device=False)


def _reduce(op: str, _: list[str]) -> Form:
    if op in ("MAX", "MIN", "MODE"):
        return _picking(f"wick_{op.lower()}")
    along = ("out along x dim 1 keepdim",)
    if op == "NORM":
        return Form("wick_norm", "out x power:double dim", along, on_device=False)
    if op in ("VARIANCE", "DEVIATION"):
        return Form(f"wick_{op.lower()}", "out x dim biased:WICK_BIASED", along)
    return Form("wick_reduce", f"WICK_OP_{op} out x dim", along)


def _reduce_all(op: str, _: list[str]) -> Form:
    special = {
        "DOT": Form("wick_th_dot", "x y"),
        "NORM": Form("wick_th_norm", "x power:double", on_device=False),
        "VARIANCE": Form("wick_variance"),
        "DEVIATION": Form("wick_deviation"),
        "DISTANCE": Form("wick_distance"),
    }
    general = Form("wick_th_reduce", f"WICK_OP_{op} x", on_device=op not in ("MAX", "MIN"))
    return special.get(op, general)


def _array_map(op: str, names: list[str]) -> Form:
    b, scalar = "b" if "b" in names else "NULL", "scalar" if "scalar" in names else "wick_int(0)"
    return Form("wick_array_map", f"WICK_OP_{op} DTYPE out a {b} {scalar} n")


def _distribution(op: str, names: list[str]) -> Form:
    arguments = None if "size" in names else " ".join(names)
    return Form(f"wick_{op.lower()}", arguments, on_device=False)


RESIZED_LIKE = {"map": "a", "map_value": "a", "product": "c", "triangle": "x", "scan": "x"}
BY_OP = {
    "reduce": _reduce,
    "reduce_all": _reduce_all,
    "wick_array_map": _array_map,
    "distribution": _distribution,
}

DESCENDING = "descending:WICK_DESCENDING"
FIXED = {
    "copy": Form("wick_copy", "out x"),
    "wick_array_fill": Form("wick_array_fill", "DTYPE out value n"),
    "median": _picking("wick_median"),
    "kthvalue": _picking("wick_kthvalue", "k:less_one"),
    "topk": _picking("wick_topk", DESCENDING, "k", "1"),
    "sort": Form(
        "wick_sort", f"out indices x dim {DESCENDING}", ("out like x", "indices like x"), False
    ),
    "renorm": Form("wick_renorm", "out x power:double dim limit:double", _like("x"), False),
    "index_select": Form("wick_index_select", "out x dim index", ("out along x dim index 1",)),
    "index_fill": Form("wick_index_fill", "out dim index value"),
    "take": Form("wick_take", "out x index", _like("index")),
    "put": Form("wick_put", "out index x accumulate"),
    "polygamma": Form("wick_polygamma", "out n a", _like("a")),
    "standard_gamma": Form("wick_standard_gamma", "out generator shape", _like("shape"), False),
    "gather": Form("wick_gather", "out x dim index"),
    "bernoulli_each": Form("wick_bernoulli_each", "out generator p", on_device=False),
}

# The kinds that a person must convert, under the name of what to use.
BY_HAND = {
    "wick_alias_draw": "alias_draw",
    "wick_alias_setup": "alias_setup",
    "wick_concatenate": "concatenate",
    "wick_convolve": "convolve convolve_arrays thc_convolve thc_convolve_by_table",
    "wick_copy": "reshape free_copy_to storage_copy storage_copy_array thc_copy thc_storage_copy "
    "thc_storage_copy_array thc_convert_array",
    "wick_count": "count product_of",
    "wick_cross": "cross",
    "wick_describe_shape": "describe describe_size describe_list thc_describe_size",
    "wick_diagonal": "trace",
    "wick_diagonal_matrix": "diag",
    "wick_draw": "draw draw_int",
    "wick_equal": "equal",
    "wick_eye": "eye",
    "wick_fill": "storage_fill",
    "wick_gather": "thc_offsets",
    "wick_geometric": "thc_geometric",
    "wick_histogram": "histogram",
    "wick_index_fill": "thc_index_fill",
    "wick_index_select": "thc_index_select",
    "wick_is_contiguous": "is_contiguous",
    "wick_is_set_to": "is_set_to",
    "wick_lu": "lu",
    "wick_lu_solve": "lu_solve",
    "wick_masked_select": "masked_select thc_masked_select",
    "wick_median": "median_all",
    "wick_multinomial": "multinomial",
    "wick_narrow": "narrow",
    "wick_nonzero": "nonzero",
    "wick_normal_each": "normal_each",
    "wick_pairwise_squared_distance": "match",
    "wick_permutation": "permutation",
    "wick_qr": "qr",
    "wick_qr_factor": "qr_factor",
    "wick_random_integers": "random random_between",
    "wick_range": "range",
    "wick_reduce": "thc_mean thc_mean_all",
    "wick_reshape": "view_as",
    "wick_same_shape": "same_size has_size same_numbers",
    "wick_select": "select squeeze squeeze_one",
    "wick_sort": "thc_sort_pairs",
    "wick_storage_data": "storage_data storage_element",
    "wick_storage_bytes": "storage_size",
    "wick_storage_new": "storage_new storage_of storage_resize",
    "wick_storage_release": "storage_free",
    "wick_storage_retain": "storage_retain",
    "wick_storage_wrap": "storage_wrap",
    "wick_svd": "svd",
    "wick_tensor_copy_of": "clone contiguous",
    "wick_tensor_new": "keep_empty resize resize_as resize_to",
    "wick_tensor_release": "free",
    "wick_tensor_retain": "retain",
    "wick_tensor_share": "set set_storage set_storage_to unfold",
    "wick_tensor_storage": "storage_under",
    "wick_transpose": "transpose",
    "wick_unsqueeze": "unsqueeze expand expand_together",
    "wick_view_of": "data rank dimension offset element list_dimensions thc_list_dimensions "
    "thc_device",
}


def _by_parameters(kind: str, options: dict[str, str], names: list[str]) -> Form | None:
    """The kinds whose rows become different functions."""
    given = " ".join(names)
    adds, writes = "adds" in options, "value" in names
    if kind == "fill":
        value = "value" if writes else f"wick_int({options['value']})"
        resizes = _like("like") if "like" in names else ()
        return Form("wick_fill", None if "size" in names else f"out {value}", resizes)
    if "value_first" in options:
        return Form("wick_map_from_scalar", f"WICK_OP_{options['op']} {given}", _like("a"))
    if "incx" in options:
        return Form(kind, "DTYPE DEVICE n x 1 y 1")
    if kind.startswith("wick_blas_"):
        return Form(kind, None if kind == "wick_blas_dot" else f"DTYPE DEVICE {given}")
    function = {
        "index_write": "wick_index_add" if adds else "wick_index_copy",
        "scatter": "wick_scatter" + "_add" * adds + "_fill" * writes,
        "masked_write": "wick_masked_fill" if writes else "wick_masked_scatter",
    }.get(kind.removeprefix("thc_"))
    if function:
        return Form(function, None if kind.startswith("thc_") else given)
    if kind == "eigen":
        return Form("wick_symmetric_eigen" if "uplo" in names else "wick_eigen")
    if kind == "use_reflectors":
        return Form("wick_qr_apply" if "c" in names else "wick_qr_expand")
    return None


def form_of(row: Row) -> Form | None:
    """None if the core has nothing like the function."""
    if row.index_base == 0:  # no client spells a twin's name
        return None
    names = [name for name in parameters_of(row.parameters) if name != "state"]
    kind, op = row.kind, row.options.get("op", "")
    if found := _by_parameters(kind, row.options, names):
        return found
    if kind in RESIZED_LIKE:
        function = f"wick_{op.lower()}{'_scalar' * (kind == 'map_value')}"
        return Form(function, " ".join(names), _like(RESIZED_LIKE[kind]))
    if kind in BY_OP:
        return BY_OP[kind](op, names)
    if kind in FIXED:
        return FIXED[kind]
    for function, kinds in BY_HAND.items():
        if kind in kinds.split():
            return Form(function)
    if op:
        return Form(f"wick_{op.lower()}")
    return Form(kind) if kind.startswith("wick_") else None


def category_of(row: Row) -> str:
    """computing, accessor, lifetime or other."""
    if row.kind in ("manual", "variable", "nothing", "save_generator", "restore_generator"):
        return "computing" if "Blas_" in row.name else "other"
    if row.kind in ("count", "element", "storage_element"):
        return "accessor"
    if re.search("Math|Copy|Conv|Lapack|Blas|Vector|Random|LogAdd", row.header):
        return "other" if re.search("generator_", row.kind) else "computing"
    if row.kind == "storage_fill":
        return "computing"
    if not re.search("Tensor|Storage", row.header):
        return "other"
    return "lifetime" if row.returns == "void" or "_new" in row.name else "accessor"
