pfcli_SOURCES += \
	src/report/chart.c src/report/chart.h \
	src/report/json.c src/report/json.h \
	src/report/output.c src/report/output.h \
	src/report/report.c src/report/report.h \
	src/report/spool.c src/report/spool.h
