#!/bin/sh
exec "${srcdir:?}/migration/tests/rules.sh" THC
