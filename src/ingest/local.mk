libpfcli_a_SOURCES += \
	src/ingest/binary_lines.c src/ingest/binary_lines.h \
	src/ingest/fold.c src/ingest/fold.h \
	src/ingest/ingest.c src/ingest/ingest.h \
	src/ingest/operands.c src/ingest/operands.h \
	src/ingest/settings.h
