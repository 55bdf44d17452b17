AC_INIT([hloref], [0.1.0])
AC_CONFIG_SRCDIR([include/hloref/hloref.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])
# Lets pip turn off regeneration, since an sdist may lose its timestamps.
AM_MAINTAINER_MODE([enable])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])

AC_COMPILE_IFELSE([AC_LANG_SOURCE([[_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "");]])],
    [], [AC_MSG_ERROR([hloref needs GCC or Clang, and a little-endian machine])])

m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg.m4 is missing; install pkg-config])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config was not found; install it])])
missing_packages=
AC_DEFUN([HLO_REQUIRE_PACKAGE], [PKG_CHECK_MODULES([$1], [$2], [],
    [AC_MSG_WARN([$2 was not found])
     missing_packages="$missing_packages $3"])])
HLO_REQUIRE_PACKAGE([SLEEF], [sleef], [libsleef-dev])
HLO_REQUIRE_PACKAGE([MPFR], [mpfr >= 4.0], [libmpfr-dev])
HLO_REQUIRE_PACKAGE([OPENBLAS], [openblas], [libopenblas-dev])
HLO_REQUIRE_PACKAGE([JANSSON], [jansson], [libjansson-dev])
HLO_REQUIRE_PACKAGE([MINIZIP], [minizip], [libminizip-dev])
# minizip's headers include zlib's, but Debian's package does not bring them.
HLO_REQUIRE_PACKAGE([ZLIB], [zlib], [zlib1g-dev])
AS_IF([test -n "$missing_packages"],
    [AC_MSG_ERROR([libraries are missing; on Debian and Ubuntu install$missing_packages])])

# sleef.h declares functions that the library lacks, so link one.
saved_LIBS=$LIBS
LIBS="$SLEEF_LIBS $LIBS"
AC_CHECK_FUNC([Sleef_cinz_sind1_u10purec], [],
    [AC_MSG_ERROR([this SLEEF lacks the cinz functions; hloref needs a 3.x release])])
LIBS=$saved_LIBS

# Linking OpenBLAS costs every run some milliseconds, so by default it is loaded when first needed.
AC_ARG_ENABLE([linked-openblas], [AS_HELP_STRING([--enable-linked-openblas],
    [link OpenBLAS instead of loading it at the first large product])])
AS_IF([test "$enable_linked_openblas" = yes], [LINKED_OPENBLAS_LIBS=$OPENBLAS_LIBS], [
    AC_MSG_CHECKING([for the soname of OpenBLAS])
    saved_LIBS=$LIBS
    LIBS="$OPENBLAS_LIBS $LIBS"
    AC_LINK_IFELSE([AC_LANG_CALL([], [openblas_get_num_threads])],
        [openblas_soname=`$OBJDUMP -p conftest$EXEEXT | $AWK '/NEEDED.*blas/ { print $2; exit }'`])
    LIBS=$saved_LIBS
    AC_MSG_RESULT([$openblas_soname])
    AS_IF([test -z "$openblas_soname"],
        [AC_MSG_ERROR([OpenBLAS is no shared library; use --enable-linked-openblas])])
    BLAS_LOADER_CPPFLAGS="-DHLO_OPENBLAS_SONAME='\"$openblas_soname\"'"])
AC_SUBST([BLAS_LOADER_CPPFLAGS])
AC_SUBST([LINKED_OPENBLAS_LIBS])

# Only the tests need Check and Arb.
PKG_CHECK_MODULES([CHECK], [check], [can_test=yes], [can_test=no])
AC_CHECK_LIB([flint-arb], [arb_init], [ARB_LIBS="-lflint-arb -lflint"], [can_test=no], [-lflint])
AC_SUBST([ARB_LIBS])
AM_CONDITIONAL([CAN_TEST], [test "$can_test" = yes])

# Only `make python` needs Python.
AC_ARG_VAR([PYTHON], [the Python, 3.11 or later, whose headers `make python` uses])
AC_CHECK_PROGS([PYTHON], [python3])
AS_IF([test -n "$PYTHON"], [PYTHON_CPPFLAGS=`"$PYTHON" -c \
    'import sysconfig; print("-isystem", sysconfig.get_path("include"))'`])
AC_SUBST([PYTHON_CPPFLAGS])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([AARCH64], [test "$host_cpu" = aarch64])

AC_CONFIG_FILES([Makefile hloref.pc])
AC_OUTPUT
