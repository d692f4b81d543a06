#!/bin/sh
# Checks the library's symbols, and the headers' prototypes and layouts, against the frozen lists.
set -eu
: "${srcdir:?}" "${TH_LIBRARY:?}" "${TH_INCLUDE:?}" "${CC:?}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
abi=$srcdir/abi
export LC_ALL=C

tail -q -n +2 "$abi/th-functions.tsv" "$abi/th-variables.tsv" | cut -f 1 | sort >"$work/frozen"
# A version tag would show here as part of a name. AddressSanitizer adds a marker for each variable.
nm -D --defined-only "$TH_LIBRARY" | awk '$3 !~ /^__odr_asan/ { print $3 }' | sort >"$work/exported"

echo "missing symbols:"
comm -23 "$work/frozen" "$work/exported" | tee "$work/wrong"
if [ -z "${TH_LIBDIR-}" ]; then # the original exports its internals too
    echo "extra symbols:"
    comm -13 "$work/frozen" "$work/exported" | tee -a "$work/wrong"
fi
[ ! -s "$work/wrong" ]
objdump -p "$TH_LIBRARY" | grep 'SONAME  *libTH\.so\.0$'

awk -F '\t' '
    function same(a, b, name) {
        printf "_Static_assert(__builtin_types_compatible_p(%s, %s), \"%s\");\n", a, b, name
    }
    function layout(type, base) {
        if ($2 == "(sizeof)") {
            printf "_Static_assert(sizeof(%s) == %s, \"%s\");\n", type, $5, type
            return
        }
        printf "_Static_assert(offsetof(%s, %s) == %s, \"%s\");\n", type, $2, $4, $2
        printf "_Static_assert(sizeof(((%s *)0)->%s) == %s, \"%s\");\n", type, $2, $5, $2
        if (base)
            same("__typeof__(((" type " *)0)->" $2 ")", $3, $2)
    }
    BEGIN {
        print "#include <TH.h>\n#include <THFilePrivate.h>"
        others = split("Byte Char Short Int Long Double Half", other, " ")
    }
    FNR == 1 { next }
    FILENAME ~ /functions/ { same("__typeof__(" $1 ")", $3 "(" $4 ")", $1) }
    FILENAME ~ /variables/ { same("__typeof__(&" $1 ")", $3 " *", $1) }
    FILENAME ~ /structs/ {
        layout($1 ~ /^THFile/ ? "struct " $1 : $1, 1)
        for (i = 1; i <= others && $1 ~ /Float/; i++) {
            type = $1
            sub(/Float/, other[i], type)
            layout(type, 0)
        }
    }
' "$abi/th-functions.tsv" "$abi/th-variables.tsv" "$abi/th-structs.tsv" >"$work/abi.c"
$CC -I"$TH_INCLUDE/TH" -std=c11 -fsyntax-only "$work/abi.c"
echo "$(wc -l <"$work/frozen") symbols and $(grep -c _Static_assert "$work/abi.c") assertions hold"
