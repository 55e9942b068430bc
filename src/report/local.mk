pfcli_SOURCES += \
	src/report/bars.c src/report/bars.h \
	src/report/report.c src/report/report.h \
	src/report/style.c src/report/style.h \
	src/report/styles/chart.c \
	src/report/styles/csv.c \
	src/report/styles/json.c \
	src/report/styles/prometheus.c \
	src/report/styles/text.c \
	src/report/table.c src/report/table.h \
	src/report/top.c src/report/top.h
