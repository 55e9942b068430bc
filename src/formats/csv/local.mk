libpfcli_a_SOURCES += \
	src/formats/csv/decoration.c src/formats/csv/decoration.h \
	src/formats/csv/format.c \
	src/formats/csv/header.c src/formats/csv/header.h \
	src/formats/csv/input.c src/formats/csv/input.h \
	src/formats/csv/names.c src/formats/csv/names.h \
	src/formats/csv/resemblance.c src/formats/csv/resemblance.h \
	src/formats/csv/row_checks.c src/formats/csv/row_checks.h \
	src/formats/csv/rows.c src/formats/csv/rows.h \
	src/formats/csv/sample.c src/formats/csv/sample.h \
	src/formats/csv/table_choice.c src/formats/csv/table_choice.h

kernel_sources += \
	src/formats/csv/all_cells_template.c \
	src/formats/csv/row_loop_template.c \
	src/formats/csv/rows_template.c
