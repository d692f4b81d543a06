dnl WICK_REQUIRE(PREFIX, MODULE, PACKAGE): finds a pkg-config module, or names its Debian package.
AC_DEFUN([WICK_REQUIRE],
    [PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([$2 is missing: install $3])])])

dnl WICK_ADD_FLAGS(VARIABLE, FLAGS): appends those of the flags that the compiler knows.
AC_DEFUN([WICK_ADD_FLAGS], [
    wick_cflags=$CFLAGS
    for wick_flag in $2; do
        AC_MSG_CHECKING([whether $CC accepts $wick_flag])
        dnl GCC accepts any -Wno-... in silence, so try the warning itself.
        CFLAGS="$wick_cflags -Werror $(echo "$wick_flag" | sed 's/^-Wno-/-W/')"
        AC_COMPILE_IFELSE([AC_LANG_PROGRAM()],
                          [$1="$$1 $wick_flag"; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
    done
    CFLAGS=$wick_cflags])
