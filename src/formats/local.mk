include src/formats/csv/local.mk

libpfcli_a_SOURCES += \
	src/formats/columns.c src/formats/columns.h \
	src/formats/container/format.c \
	src/formats/container/parts.c src/formats/container/parts.h \
	src/formats/delimited/format.c \
	src/formats/json/document.c src/formats/json/document.h \
	src/formats/json/format.c \
	src/formats/json/plan.h \
	src/formats/json_string.c src/formats/json_string.h \
	src/formats/kernels.h \
	src/formats/log/format.c \
	src/formats/log_fields.h \
	src/formats/log_format/apache.c \
	src/formats/log_format/format.c \
	src/formats/log_format/layout.c src/formats/log_format/layout.h \
	src/formats/log_format/nginx.c \
	src/formats/log_format/pasted.c \
	src/formats/log_format/plan.h \
	src/formats/log_format/presets.c \
	src/formats/log_format/settle.c \
	src/formats/logfmt/format.c \
	src/formats/syslog/format.c \
	src/formats/syslog/line.h \
	src/formats/syslog_priority.h \
	src/formats/table.c src/formats/table.h \
	src/formats/w3c/binding.c src/formats/w3c/binding.h \
	src/formats/w3c/directives.c src/formats/w3c/directives.h \
	src/formats/w3c/format.c

kernel_sources += \
	src/formats/container/line_template.h \
	src/formats/container/messages_template.c \
	src/formats/delimited/lines_template.c \
	src/formats/json/document_template.c \
	src/formats/json/members_template.h \
	src/formats/json/paths_template.h \
	src/formats/json/records_template.c \
	src/formats/json/shape_template.h \
	src/formats/json/values_template.h \
	src/formats/json/walk_template.h \
	src/formats/json_extent_template.h \
	src/formats/log/client_template.h \
	src/formats/log/lines_template.c \
	src/formats/log_format/ends_template.h \
	src/formats/log_format/lines_template.c \
	src/formats/log_values_template.h \
	src/formats/logfmt/lines_template.c \
	src/formats/syslog/any_line_template.h \
	src/formats/syslog/fields_template.h \
	src/formats/syslog/lines_template.c \
	src/formats/w3c/lines_template.c
