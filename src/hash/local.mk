libpfcli_a_SOURCES += \
	src/hash/murmur.h \
	src/hash/salt.c src/hash/salt.h \
	src/hash/spans.h

kernel_sources += \
	src/hash/spans_template.c
