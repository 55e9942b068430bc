libpfcli_a_SOURCES += \
	src/ingest/fold.c src/ingest/fold.h \
	src/ingest/ingest.c src/ingest/ingest.h \
	src/ingest/live.c src/ingest/live.h \
	src/ingest/operands.c src/ingest/operands.h \
	src/ingest/settings.h
