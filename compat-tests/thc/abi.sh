#!/bin/sh
exec "${srcdir:?}/compat-tests/abi.sh" thc
