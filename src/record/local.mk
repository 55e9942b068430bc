libpfcli_a_SOURCES += \
	src/record/address.c src/record/address.h \
	src/record/bucket.c src/record/bucket.h \
	src/record/field_list.c src/record/field_list.h \
	src/record/glob.c src/record/glob.h \
	src/record/request.h \
	src/record/scanner.c src/record/scanner.h \
	src/record/selection.c src/record/selection.h \
	src/record/state.h \
	src/record/tally.c src/record/tally.h \
	src/record/verdict.c src/record/verdict.h

kernel_sources += \
	src/record/elements_template.h \
	src/record/glob_template.h \
	src/record/scan_template.c
