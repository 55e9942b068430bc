libpfcli_a_SOURCES += \
	src/formats/csv/header.c src/formats/csv/header.h \
	src/formats/csv/layout.c src/formats/csv/layout.h \
	src/formats/csv/names.c src/formats/csv/names.h \
	src/formats/csv/row_checks.c src/formats/csv/row_checks.h \
	src/formats/csv/sample.c src/formats/csv/sample.h \
	src/formats/csv/table_choice.c src/formats/csv/table_choice.h \
	src/formats/json/unescape.c src/formats/json/unescape.h

kernel_sources += \
	src/formats/columns_template.h \
	src/formats/csv/rows_template.h \
	src/formats/csv/scan_template.h \
	src/formats/delimited/scan_template.h \
	src/formats/json/scan_template.h \
	src/formats/log/client_template.h \
	src/formats/log/scan_template.h
