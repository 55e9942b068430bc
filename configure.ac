AC_PREREQ([2.69])
AC_INIT([pfcli], [3.0])
AC_CONFIG_SRCDIR([src/hll/sketch.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

AC_USE_SYSTEM_EXTENSIONS
AC_PROG_CC
AM_PROG_AR
dnl Automake's default, cru, draws a warning from a deterministic ar.
AC_SUBST([ARFLAGS], ["${ARFLAGS-cr}"])
AC_PROG_RANLIB
AC_SYS_LARGEFILE
AC_C_BIGENDIAN

AC_SEARCH_LIBS([sqrt], [m])
AC_SEARCH_LIBS([pthread_create], [pthread], [], [AC_MSG_ERROR([POSIX threads are required])])
AC_SEARCH_LIBS([iconv_open], [iconv], [], [AC_MSG_ERROR([iconv is required])])
AC_CHECK_FUNCS([memrchr sched_getaffinity statx syncfs])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
WARNING_CFLAGS='-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes'
WARNING_CFLAGS="$WARNING_CFLAGS -Wwrite-strings -Wformat=2 -Wvla"
dnl Vectors are passed only to inlined functions, so their calling convention does not matter.
dnl Integer constants are enumerators, and may meet doubles.
WARNING_CFLAGS="$WARNING_CFLAGS -Wno-psabi -Wno-enum-float-conversion"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_ARG_ENABLE([assertions],
  [AS_HELP_STRING([--enable-assertions], [check invariants at run time, at some cost in speed])])
AS_IF([test "$enable_assertions" != yes],
  [AC_DEFINE([NDEBUG], [1], [Define to leave assertions out.])])

dnl PFCLI_LIBRARY(OPTION, MACRO, HEADER, LIBRARY, FUNCTION, PURPOSE)
dnl Used when found; --with-OPTION insists on it and --without-OPTION leaves it out.
AC_DEFUN([PFCLI_LIBRARY], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do not use lib$4 ($6)])])
  found=no
  AS_IF([test "$with_$1" != no],
    [AC_CHECK_HEADER([$3], [AC_CHECK_LIB([$4], [$5], [found=yes])])])
  AS_IF([test $found = yes],
    [AC_DEFINE([HAVE_$2], [1], [Define to use lib$4.])
     LIBS="-l$4 $LIBS"],
    [test "$with_$1" = yes], [AC_MSG_ERROR([lib$4 was not found])],
    [left_out="$left_out $1"])
  AM_CONDITIONAL([HAVE_$2], [test $found = yes])
])

PFCLI_LIBRARY([isal], [ISAL], [isa-l/igzip_lib.h], [isal], [isal_read_gzip_header], [faster gzip])
AS_IF([test $found = no],
  [AC_CHECK_HEADER([zlib.h], [AC_CHECK_LIB([z], [inflateReset])])
   AS_IF([test "$ac_cv_lib_z_inflateReset" != yes], [AC_MSG_ERROR([zlib is required])])])
PFCLI_LIBRARY([zstd], [ZSTD], [zstd.h], [zstd], [ZSTD_DCtx_setParameter], [zstd input])
PFCLI_LIBRARY([lzma], [LZMA], [lzma.h], [lzma], [lzma_stream_decoder], [xz input])
AS_IF([test $found = yes], [AC_CHECK_FUNCS([lzma_stream_decoder_mt])])
PFCLI_LIBRARY([bz2], [BZ2], [bzlib.h], [bz2], [BZ2_bzDecompress], [bzip2 input])
PFCLI_LIBRARY([sodium], [SODIUM], [sodium.h], [sodium], [crypto_shorthash], [--salt-file])
dnl pcre2.h compiles only with a width.
AC_DEFINE([PCRE2_CODE_UNIT_WIDTH], [8], [PCRE2 works on bytes.])
PFCLI_LIBRARY([pcre2], [PCRE2], [pcre2.h], [pcre2-8], [pcre2_set_heap_limit_8], [--regex])

dnl PFCLI_KERNEL(NAME, FLAGS, PRIMITIVES)
dnl A kernel is built when its primitives compile.
AC_DEFUN([PFCLI_KERNEL], [
  AC_MSG_CHECKING([whether to build the $1 kernel])
  saved_CFLAGS=$CFLAGS
  CFLAGS="$CFLAGS $2 -I$srcdir/src"
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include "$3"]])], [found=yes], [found=no])
  CFLAGS=$saved_CFLAGS
  AC_MSG_RESULT([$found])
  AS_IF([test $found = yes], [AC_DEFINE([HAVE_$1], [1], [Define to build the $1 kernel.])])
  AC_SUBST([$1_CFLAGS], ["$2"])
  AM_CONDITIONAL([HAVE_$1], [test $found = yes])
])

PFCLI_KERNEL([AVX2], [-mavx2 -mbmi -mbmi2 -mpopcnt -mpclmul], [simd/avx2.h])
PFCLI_KERNEL([AVX512],
  [$AVX2_CFLAGS -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi -mavx512vbmi2],
  [simd/avx512.h])
PFCLI_KERNEL([NEON], [], [simd/neon.h])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AS_IF([test -n "$left_out"], [AC_MSG_NOTICE([optional libraries left out:$left_out])])
