#!/bin/sh
# Every C header compiles alone and without a warning, as C99 and as C++.
set -eu
: "${TH_INCLUDE:?}" "${CUDA_ROOT:?}" "${CC:?}" "${CXX:?}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for header in "$TH_INCLUDE"/THC/*.h; do
    case $header in */THCGenerate*) continue ;; esac
    printf '#include <THC/%s>\n' "${header##*/}" >"$work/${header##*/}.c"
done
set -- -Wall -Wextra -Werror -fsyntax-only -I"$TH_INCLUDE" -I"$TH_INCLUDE/TH" -I"$CUDA_ROOT/include"
$CC -std=c99 "$@" "$work"/*.c
$CXX -std=c++11 "$@" -x c++ "$work"/*.c
