libpfcli_a_SOURCES += \
	src/input/chunk.c src/input/chunk.h \
	src/input/cutter.c src/input/cutter.h \
	src/input/decoder.h \
	src/input/file.c src/input/file.h \
	src/input/input.c src/input/input.h \
	src/input/foreign.c src/input/foreign.h \
	src/input/magic.c src/input/magic.h \
	src/input/unwrap.c src/input/unwrap.h \
	src/input/utf16.c \
	src/input/writers.c src/input/writers.h

if HAVE_ISAL
libpfcli_a_SOURCES += src/input/gzip_isal.c
else
libpfcli_a_SOURCES += src/input/gzip_zlib.c
endif
if HAVE_ZSTD
libpfcli_a_SOURCES += src/input/zstd.c
endif
if HAVE_LZMA
libpfcli_a_SOURCES += src/input/xz.c
endif
if HAVE_BZ2
libpfcli_a_SOURCES += src/input/bzip2.c
endif
