libpfcli_a_SOURCES += \
	src/record/address.c src/record/address.h \
	src/record/bucket.c src/record/bucket.h \
	src/record/csv_checks.c src/record/csv_checks.h \
	src/record/csv_header.c src/record/csv_header.h \
	src/record/csv_layout.c src/record/csv_layout.h \
	src/record/csv_names.c src/record/csv_names.h \
	src/record/csv_sample.c src/record/csv_sample.h \
	src/record/csv_table.c src/record/csv_table.h \
	src/record/field_list.c src/record/field_list.h \
	src/record/glob.c src/record/glob.h \
	src/record/json_string.c src/record/json_string.h \
	src/record/request.h \
	src/record/scanner.c src/record/scanner.h \
	src/record/selection.c src/record/selection.h \
	src/record/state.h \
	src/record/tally.c src/record/tally.h \
	src/record/timestamp.c src/record/timestamp.h \
	src/record/verdict.c src/record/verdict.h

kernel_sources += \
	src/record/columns.h \
	src/record/csv_rows.h \
	src/record/csv_scan.h \
	src/record/delimited.h \
	src/record/json.h \
	src/record/log.h \
	src/record/log_client.h \
	src/record/match.h \
	src/record/scan.c \
	src/record/search.h \
	src/record/select.h
