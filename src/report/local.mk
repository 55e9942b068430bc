pfcli_SOURCES += \
	src/report/bars.c src/report/bars.h \
	src/report/content.h \
	src/report/fact_sheet.c src/report/fact_sheet.h \
	src/report/group_rows.c src/report/group_rows.h \
	src/report/headings.c src/report/headings.h \
	src/report/json_writer.c src/report/json_writer.h \
	src/report/numbers.c src/report/numbers.h \
	src/report/report.c src/report/report.h \
	src/report/style.c src/report/style.h \
	src/report/styles/chart.c \
	src/report/styles/csv.c \
	src/report/styles/json.c \
	src/report/styles/prometheus.c \
	src/report/styles/text.c \
	src/report/top.c src/report/top.h
