#!/bin/sh
# wick-migrate's commands, on awkward code and on bad input.
# shellcheck source=migration/tests/common.sh
. "${srcdir:?}/migration/tests/common.sh"
given=$root/migration/tests/awkward.in

echo "A patch changes nothing, and applies to give what --write does."
mkdir 'a tree' && cp "$given" 'a tree/awkward.cpp' && cp "$given" awkward.cpp
wick-migrate rewrite 'a tree' >changes.patch
cmp "$given" 'a tree/awkward.cpp'
patch -p0 <changes.patch
wick-migrate rewrite --write awkward.cpp 2>messages
cat awkward.cpp messages | diff -u "$root/migration/tests/awkward.out" -
cmp awkward.cpp 'a tree/awkward.cpp'
expect 0 'rewritten: 0' wick-migrate rewrite --write awkward.cpp

echo "Line ends, a byte order mark, Latin-1, the mode and a link all stay."
dress() {
    printf '\357\273\277/* caf\351 */\r\n'
    sed 's/$/\r/' "$1"
}
dress "$given" >saved.c && chmod 751 saved.c && ln -s saved.c link.c
wick-migrate rewrite --write link.c saved.c
dress awkward.cpp | cmp - saved.c
[ -L link.c ] && [ "$(stat -c %a saved.c)" = 751 ] || exit 1

echo "Sites can be chosen."
expect 0 'would rewrite: 2. Skipped: 1' wick-migrate rewrite --op fill "$given"
expect 0 'would rewrite: 1. Skipped: 0' wick-migrate rewrite --site "$given:22" "$given"
expect 2 'no legacy call' wick-migrate rewrite --site "$given:1" "$given"
expect 2 'no such op' wick-migrate rewrite --op nonsense "$given"

echo "Scanning, and the ratchet."
mkdir src && cp "$given" 'src/"odd".cu'
expect 0 'calls: 21. Of these, 20 compute, and 9 can' wick-migrate scan src
expect 0 '"file":.*src/\\"odd\\".cu' wick-migrate scan --json src
wick-migrate scan --json ./src >baseline
{ printf '\357\273\277' && sed 's/$/\r/' baseline; } >edited
wick-migrate rewrite --write src
expect 0 'baseline has 21' wick-migrate check --baseline edited "$work/src"
wick-migrate scan --json src >baseline
echo 'void f(void) { THFloatTensor_free(0); }' >src/new.h
expect 1 'src/new.h: legacy calls rose from 0 to 1' wick-migrate check --baseline baseline src
expect 2 'make a baseline' wick-migrate check --baseline "$given" src

echo "Bad input gets a message, and stays as it is."
refused() {
    printf 'void f() { THFloatTensor_zero(t); }\n%b' "$2" >bad.c && cp bad.c original
    expect 2 "bad.c: .*$1" wick-migrate rewrite --write bad.c
    cmp bad.c original
}
refused 'line 2: the brackets are unbalanced' 'void g() {'
refused 'line 2: the brackets are unbalanced' 'int a[1);'
refused 'conditionals are unbalanced' '#if A\n'
refused 'comment is never closed' '/* '
refused 'quote is never closed' 'char *s = "\n";'
refused binary '\0'
printf '\377\376a\0' >wide.c
expect 2 UTF-16 wick-migrate scan wide.c
expect 2 'No such file' wick-migrate scan missing
expect 2 'not a whole ELF' wick-migrate imports wide.c
expect 2 'another command' wick-migrate scan --write src
expect 2 'at least one path' wick-migrate scan
expect 0 '^Usage' wick-migrate --help

echo "Imports of an archive."
cat >client.c <<'EOF'
void THNN_FloatAbs_updateOutput(void), THCudaTensor_zero(void), THFloatTensor_unheardOf(void);
void client(void) { THNN_FloatAbs_updateOutput(), THCudaTensor_zero(), THFloatTensor_unheardOf(); }
EOF
compile -c client.c && ar rc client.a client.o
expect 1 'libTH +not provided +THFloatTensor_unheardOf' wick-migrate imports client.a
expect 1 'libTHC +provided +THCudaTensor_zero' wick-migrate imports client.o
expect 1 'libTHNN is still needed' wick-migrate imports client.o
