libpfcli_a_SOURCES += \
	src/formats/columns.c src/formats/columns.h \
	src/formats/container/format.c \
	src/formats/container/messages.h \
	src/formats/container/parts.c src/formats/container/parts.h \
	src/formats/csv/all_cells.h \
	src/formats/csv/decoration.c src/formats/csv/decoration.h \
	src/formats/csv/format.c \
	src/formats/csv/header.c src/formats/csv/header.h \
	src/formats/csv/input.c src/formats/csv/input.h \
	src/formats/csv/names.c src/formats/csv/names.h \
	src/formats/csv/resemblance.c src/formats/csv/resemblance.h \
	src/formats/csv/row_checks.c src/formats/csv/row_checks.h \
	src/formats/csv/rows.c src/formats/csv/rows.h \
	src/formats/csv/sample.c src/formats/csv/sample.h \
	src/formats/csv/table_choice.c src/formats/csv/table_choice.h \
	src/formats/delimited/format.c \
	src/formats/delimited/plan.h \
	src/formats/json/document.c src/formats/json/document.h \
	src/formats/json/format.c \
	src/formats/json/plan.h \
	src/formats/json/unescape.c src/formats/json/unescape.h \
	src/formats/log/format.c \
	src/formats/log/plan.h \
	src/formats/log_format/apache.c \
	src/formats/log_format/format.c \
	src/formats/log_format/layout.c src/formats/log_format/layout.h \
	src/formats/log_format/nginx.c \
	src/formats/log_format/pasted.c src/formats/log_format/pasted.h \
	src/formats/log_format/plan.h \
	src/formats/log_format/presets.c src/formats/log_format/presets.h \
	src/formats/log_format/settle.c \
	src/formats/logfmt/format.c \
	src/formats/logfmt/scan.h \
	src/formats/syslog/format.c \
	src/formats/syslog/plan.h \
	src/formats/syslog/stamp.h \
	src/formats/table.c src/formats/table.h \
	src/formats/w3c/binding.c src/formats/w3c/binding.h \
	src/formats/w3c/directives.c src/formats/w3c/directives.h \
	src/formats/w3c/format.c

kernel_sources += \
	src/formats/columns_template.h \
	src/formats/container/line_template.h \
	src/formats/container/messages_template.c \
	src/formats/csv/all_cells_template.c \
	src/formats/csv/row_loop_template.c \
	src/formats/csv/rows_template.c \
	src/formats/delimited/lines_template.c \
	src/formats/json/document_template.c \
	src/formats/json/extent_template.h \
	src/formats/json/members_template.h \
	src/formats/json/paths_template.h \
	src/formats/json/records_template.c \
	src/formats/json/shape_template.h \
	src/formats/json/walk_template.h \
	src/formats/log/client_template.h \
	src/formats/log/lines_template.c \
	src/formats/log/values_template.h \
	src/formats/log_format/ends_template.h \
	src/formats/log_format/lines_template.c \
	src/formats/logfmt/lines_template.c \
	src/formats/syslog/lines_template.c \
	src/formats/w3c/lines_template.c
