libpfcli_a_SOURCES += \
	src/ingest/column_buffer.c src/ingest/column_buffer.h \
	src/ingest/ingest.c src/ingest/ingest.h \
	src/ingest/operands.c src/ingest/operands.h \
	src/ingest/scanner.c src/ingest/scanner.h
