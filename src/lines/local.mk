libpfcli_a_SOURCES += \
	src/lines/boundaries.h \
	src/lines/edges.h \
	src/lines/rules.h \
	src/lines/split.h

kernel_sources += \
	src/lines/split_template.c
