libpfcli_a_SOURCES += \
	src/hll/estimate.c src/hll/estimate.h \
	src/hll/groups.c src/hll/groups.h \
	src/hll/overlap.c src/hll/overlap.h \
	src/hll/registers.h \
	src/hll/sketch.c src/hll/sketch.h \
	src/hll/window.c src/hll/window.h

kernel_sources += \
	src/hll/registers_template.c
