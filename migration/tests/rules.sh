#!/bin/sh
# Each rule keeps its call's behaviour, in C and in C++. With the argument THC, on the simulator.
# shellcheck source=migration/tests/common.sh
. "${srcdir:?}/migration/tests/common.sh"
library=${1:-TH} run=
if ! "${PYTHON:?}" -B "$root/migration/tests/every_rule.py" "$library" >calls.h; then
    command -v "$PYTHON" || exit 77
    exit 1
fi
set -- -O0 -I. -I"$root/migration/tests" -Wno-unused-variable "$root/migration/tests/every_rule.c" -lTH
if [ "$library" = THC ]; then
    set -- -DON_DEVICE -I"$headers/THC" -isystem "${CUDA_ROOT:?}/include" "$@" -lTHC \
        -L"$CUDA_ROOT/lib64" -lcudart
    run=$build/compat-tests/cuda-sim/run
fi

compile "$@" -o legacy
$run ./legacy >expected
expect 0 'rewritten: [12][0-9][0-9]. Skipped: 0' wick-migrate rewrite --write calls.h
compile "$@" -lwick -o mixed
$run ./mixed | diff expected -
CC=${CXX:?} compile -x c++ "$@" -lwick -o mixed
$run ./mixed | diff expected -

echo "Each call succeeds for some type in some pass, or the comparison would show little."
awk '$3 == "gives" { good[$1] } { all[$1] } END { for (f in all) if (!(f in good)) print f }' expected |
    tee never | cmp - /dev/null || { cat never; exit 1; }
