libpfcli_a_SOURCES += \
	src/input/chunk.h \
	src/input/cutter.c src/input/cutter.h \
	src/input/decoders/decoder.h \
	src/input/decoders/utf16.c \
	src/input/file.c src/input/file.h \
	src/input/input.c src/input/input.h \
	src/input/magic.c src/input/magic.h \
	src/input/non_text.c src/input/non_text.h \
	src/input/nul_filter.c src/input/nul_filter.h \
	src/input/pin.c src/input/pin.h \
	src/input/peek.c src/input/peek.h \
	src/input/turns.c src/input/turns.h \
	src/input/unwrap.c src/input/unwrap.h \
	src/input/writers.c src/input/writers.h

if HAVE_ISAL
libpfcli_a_SOURCES += src/input/decoders/gzip_isal.c
else
libpfcli_a_SOURCES += src/input/decoders/gzip_zlib.c
endif

if HAVE_ZSTD
libpfcli_a_SOURCES += src/input/decoders/zstd.c
endif

if HAVE_LZMA
libpfcli_a_SOURCES += src/input/decoders/xz.c
endif

if HAVE_BZ2
libpfcli_a_SOURCES += src/input/decoders/bzip2.c
endif
