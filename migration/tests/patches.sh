#!/bin/sh
# The semantic patch removes temporaries, and leaves those that have another use.
# shellcheck source=migration/tests/common.sh
. "${srcdir:?}/migration/tests/common.sh"
if ! command -v spatch; then
    echo "this test needs coccinelle"
    exit 77
fi

cp "$root/examples/migration/legacy.c" example.c
cat >generic.c <<'EOF'
void THNN_(forward)(THTensor *out, THTensor *x, THTensor *w) {
    THTensor *gone = THTensor_(new)();
    THTensor_(transpose)(gone, w, 0, 1);
    THTensor_(addmm)(out, 0, out, 1, x, gone);
    THTensor_(free)(gone);
    THTensor *row = THTensor_(newSelect)(out, 0, 1);
    THTensor_(zero)(row);
    THTensor_(free)(row);
    THTensor *part = THTensor_(newNarrow)(out, 1, 0, 2);
    THTensor_(mul)(part, part, 2);
    THTensor_(free)(part);
    THTensor *kept = THTensor_(newSelect)(out, 0, 0);
    THTensor_(add)(kept, kept, THTensor_(size)(kept, 0));
    THTensor_(free)(kept);
    THTensor *reused = THTensor_(newSelect)(out, 0, 0);
    THTensor_(zero)(reused);
    THTensor_(free)(reused);
    reused = NULL;
    THTensor *moving = THTensor_(newSelect)(out, 0, i++);
    THTensor_(neg)(moving, moving);
    THTensor_(free)(moving);
}
EOF
wick-migrate rewrite --write example.c generic.c
compile example.c -o before -lTH -lwick
for file in example.c generic.c; do
    spatch --very-quiet --macro-file-builtins "$root/migration/patches/macros.h" \
        --sp-file "$root/migration/patches/temporaries.cocci" --in-place $file
done
compile example.c -o after -lTH -lwick
[ "$(./before)" = "$(./after)" ]
grep 'WICK_TH_TRANSPOSE(x, 0, 1)' example.c
[ "$(sed -n 's/.*THTensor \*\([a-z]*\) =.*/\1/p' generic.c | xargs)" = 'kept reused moving' ]
[ "$(grep -Eo 'WICK_TH_[A-Z]+' generic.c | xargs)" = \
    'WICK_TH_TRANSPOSE WICK_TH_SELECT WICK_TH_NARROW WICK_TH_NARROW' ]
