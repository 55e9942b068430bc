libpfcli_a_SOURCES += \
	src/ingest/batch_hasher.c src/ingest/batch_hasher.h \
	src/ingest/operands.c src/ingest/operands.h \
	src/ingest/resuming.c src/ingest/resuming.h \
	src/ingest/ingest.c src/ingest/ingest.h \
	src/ingest/settings.h \
	src/ingest/skip_binary_lines.c src/ingest/skip_binary_lines.h
