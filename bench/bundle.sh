#!/bin/sh
# Packs programs, with the libraries that a host with only CUDA lacks, into wick-gpu.tar.gz.
set -eu
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
bundle=$work/wick-gpu
mkdir -p "$bundle/bin" "$bundle/lib"
cp "$@" "$bundle/bin"
ldd "$@" | awk '$2 == "=>" { print $3 }' | sort -u |
    grep -Ev '/lib(c|m|dl|rt|pthread|cu[a-zA-Z]*|nv[a-zA-Z]*)\.so' | xargs cp -L -t "$bundle/lib"
strip "$bundle"/bin/* "$bundle"/lib/libTH* "$bundle"/lib/libwick*
cp "$here/report.py" "$bundle"
install "$here/bundle-run.sh" "$bundle/run"
tar -C "$work" -czf wick-gpu.tar.gz wick-gpu
du -h wick-gpu.tar.gz
