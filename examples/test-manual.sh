#!/bin/sh
# Each block of C in the manual compiles without a warning, and runs if it has a main.
# shellcheck source=migration/tests/common.sh
. "${srcdir:?}/migration/tests/common.sh"

awk '/^```/ { file = $0 == "```c" ? ++count ".c" : ""; next } file { print >file }' \
    "$root"/*.md "$root"/docs/*.md
for example in *.c; do
    cat "$example"
    if grep -q 'int main' "$example"; then
        compile "$example" -o example -lTH -lwick -lm
        ./example
    else
        compile -c "$example"
    fi
done
