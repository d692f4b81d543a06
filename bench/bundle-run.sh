#!/bin/sh
# Runs Wick's device tests and its benchmark. An argument is the benchmark's matrix side.
set -u
cd "$(dirname "$0")" || exit
export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$PWD/lib:${CUDA_HOME:-/usr/local/cuda}/lib64"
status=0
# This one has hundreds of tests, and starting CUDA in a process for each would take minutes.
CK_FORK=no bin/test_agreement || status=1
for test in bin/test_*; do
    [ "$test" = bin/test_agreement ] || "$test" || status=1
done
times=$(bin/device "$@") || { echo "$times"; exit 1; }
echo "$times" | python3 report.py || { echo "$times"; status=1; }
exit "$status"
