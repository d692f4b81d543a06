# shellcheck shell=sh
# What the scripts here share. They start in the build folder, and go on in an empty one.
set -eu
: "${srcdir:?}" "${CC:?}" "${TH_INCLUDE:?}"
root=$(cd "$srcdir" && pwd) build=$PWD headers=$(cd "$TH_INCLUDE" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export PATH="$build:$PATH" LIBRARY_PATH="$build/.libs"

# compile ARGUMENT... builds against the tree's headers and libraries.
compile() {
    # shellcheck disable=SC2086 # the flags are several words
    $CC ${CFLAGS-} -Wall -Wextra -Werror -I"$headers" -I"$headers/TH" -I"$root/core/include" \
        -I"$root/migration/include" "$@"
}

# expect STATUS PATTERN COMMAND... looks for the pattern in both of the command's outputs.
expect() {
    wanted=$1 pattern=$2 status=0
    shift 2
    "$@" >"$work/output" 2>&1 || status=$?
    if [ "$status" != "$wanted" ] || ! grep -Eq -- "$pattern" "$work/output"; then
        echo "$*: expected status $wanted and /$pattern/, but got $status and:"
        cat "$work/output"
        exit 1
    fi
}
