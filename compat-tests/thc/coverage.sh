#!/bin/sh
COMPAT_BINARIES=${THC_BINARIES:?} exec "${srcdir:?}/compat-tests/coverage.sh" thc
