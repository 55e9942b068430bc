libpfcli_a_SOURCES += \
	src/load/file_stream.c src/load/file_stream.h \
	src/load/parallel_union.c src/load/parallel_union.h \
	src/load/source.c src/load/source.h
