#!/bin/sh
# Runs Wick's device tests and its benchmark. An argument is the benchmark's matrix side.
set -u
cd "$(dirname "$0")" || exit
export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$PWD/lib:${CUDA_HOME:-/usr/local/cuda}/lib64"
status=0
# Each test is a process, and starting CUDA takes most of its time. So the programs run side by side.
# shellcheck disable=SC2016 # the inner shell expands them
printf '%s\n' bin/test_* | xargs -P 8 -n 1 sh -c 'output=$("$0" 2>&1); s=$?; echo "$output"; exit $s' ||
    status=1
times=$(bin/device "$@") || { echo "$times"; exit 1; }
echo "$times" | python3 report.py || { echo "$times"; status=1; }
exit "$status"
