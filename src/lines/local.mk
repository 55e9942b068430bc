libpfcli_a_SOURCES += \
	src/lines/chunk_boundaries.h \
	src/lines/rules.h \
	src/lines/split.h

kernel_sources += \
	src/lines/split_template.c
