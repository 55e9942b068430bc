libpfcli_a_SOURCES += \
	src/record/column_list.c src/record/column_list.h \
	src/record/extractor.c src/record/extractor.h \
	src/record/extractor_columns.c \
	src/record/extractor_internal.h \
	src/record/extractor_skips.c \
	src/record/extractor_steps.c \
	src/record/field_list.c src/record/field_list.h \
	src/record/format.c src/record/format.h \
	src/record/found_columns.c src/record/found_columns.h \
	src/record/messages.c src/record/messages.h \
	src/record/nulls.c src/record/nulls.h \
	src/record/query.c src/record/query.h \
	src/record/query_lists.c src/record/query_lists.h \
	src/record/records.h \
	src/record/records_from_lines.c \
	src/record/request.h \
	src/record/tally.c src/record/tally.h \
	src/record/terms.c src/record/terms.h \
	src/record/verdict.c src/record/verdict.h

kernel_sources += \
	src/record/extractor_join_template.c
