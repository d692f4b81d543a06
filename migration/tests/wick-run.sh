#!/bin/sh
# wick-run puts Wick under a program whose RPATH pins another libTH.
set -eu
: "${CC:?}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cat >"$work/old.c" <<'EOF'
double THLog1p(double x) { return x - 1; }
EOF
cat >"$work/program.c" <<'EOF'
#include <stdio.h>
double THLog1p(double);
int main(int argc, char **argv) {
    printf("%g %s\n", THLog1p(0), argv[argc - 1]);
    return 7;
}
EOF
$CC -shared -fPIC -Wl,-soname,libTH.so.0 "$work/old.c" -o "$work/libTH.so.0"
# shellcheck disable=SC2086 # the flags are several words
$CC ${CFLAGS-} "$work/program.c" "$work/libTH.so.0" -Wl,--disable-new-dtags,-rpath,"$work" \
    -o "$work/program"

# expect STATUS OUTPUT COMMAND...
expect() {
    wanted="$1: $2"
    shift 2
    status=0
    output=$("$@" 2>/dev/null) || status=$?
    if [ "$status: $output" != "$wanted" ]; then
        echo "$*: expected $wanted, got $status: $output"
        exit 1
    fi
}

# A sanitizer's runtime otherwise insists on being the first library.
export ASAN_OPTIONS="${ASAN_OPTIONS-}:verify_asan_link_order=0"
expect 7 '-1 a b' "$work/program" 'a b'
expect 7 '0 a $ "b' ./wick-run "$work/program" 'a $ "b'
expect 7 '0 --help' ./wick-run -- "$work/program" --help
expect 2 '' ./wick-run
expect 2 '' ./wick-run --nonsense
expect 127 '' ./wick-run "$work/missing"
./wick-run --help | grep -q '^Usage: wick-run .*PROGRAM'
