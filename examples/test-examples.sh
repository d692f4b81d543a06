#!/bin/sh
# The examples run and give the right answers. An argument names the folder that they were built in.
set -eu
[ "$("${1:-examples}/core")" = "$(printf '1 5\n5 100')" ]
"${1:-examples}/train" 300 | awk '
    { print }
    $2 == 1 { first = $4 }
    $2 == 250 { later = $4 }
    END { exit !(first == 1.2067 && later > 0.013 && later < 0.016) }
'
