"""The element types of TH and THC."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Element:
    name: str
    real: str
    accreal: str
    dtype: str
    largest: str

    @property
    def floating(self) -> bool:
        return self.accreal != "long"

    @property
    def cuda_name(self) -> str:
        return "Cuda" if self.name == "Float" else f"Cuda{self.name}"

    def on_device(self) -> Element:
        """THC has its own half, and accumulates floats as floats."""
        real = "half" if self.name == "Half" else self.real
        return replace(self, real=real, accreal="float" if self.name == "Float" else self.accreal)

    def spell(self, text: str) -> str:
        """Replaces the generic names in a C declaration with this type's."""
        words = {
            "real": self.real,
            "accreal": self.accreal,
            "THTensor": f"TH{self.name}Tensor",
            "THStorage": f"TH{self.name}Storage",
            "THCTensor": f"TH{self.cuda_name}Tensor",
            "THCStorage": f"TH{self.cuda_name}Storage",
        }
        return re.sub(r"\w+", lambda word: words.get(word[0], word[0]), text)


ELEMENTS = (
    Element("Byte", "unsigned char", "long", "WICK_U8", "UCHAR_MAX"),
    Element("Char", "char", "long", "TH_CHAR_DTYPE", "CHAR_MAX"),
    Element("Short", "short", "long", "WICK_I16", "SHRT_MAX"),
    Element("Int", "int", "long", "WICK_I32", "INT_MAX"),
    Element("Long", "long", "long", "WICK_I64", "LONG_MAX"),
    Element("Float", "float", "double", "WICK_F32", "FLT_MAX"),
    Element("Double", "double", "double", "WICK_F64", "DBL_MAX"),
    Element("Half", "THHalf", "float", "WICK_F16", "TH_HALF_BITS_TO_LITERAL(TH_HALF_INF)"),
    Element("Bool", "THBool", "long", "WICK_BOOL", "1"),
)

SETS = {
    "all": ELEMENTS[:8],  # as in GenerateAllTypes, Bool must be named
    "numeric": ELEMENTS[:7],
    "integer": ELEMENTS[:5],
    "floating": ELEMENTS[5:7],
    "inexact": ELEMENTS[5:8],
    "-": (),
    **{element.name: (element,) for element in ELEMENTS},
}
