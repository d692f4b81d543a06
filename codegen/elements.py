"""The element types of TH."""

from __future__ import annotations

import re
from dataclasses import dataclass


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

    def spell(self, text: str) -> str:
        """Replaces the generic names in a C declaration with this type's."""
        words = {
            "real": self.real,
            "accreal": self.accreal,
            "THTensor": f"TH{self.name}Tensor",
            "THStorage": f"TH{self.name}Storage",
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
)

SETS = {
    "all": ELEMENTS,
    "numeric": ELEMENTS[:7],
    "integer": ELEMENTS[:5],
    "floating": ELEMENTS[5:7],
    "-": (),
    **{element.name: (element,) for element in ELEMENTS},
}
