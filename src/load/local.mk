libpfcli_a_SOURCES += \
	src/load/file_list.c src/load/file_list.h \
	src/load/file_stream.c src/load/file_stream.h \
	src/load/key_column_rule.c src/load/key_column_rule.h \
	src/load/key_picker.c src/load/key_picker.h \
	src/load/parallel_union.c src/load/parallel_union.h \
	src/load/rows.h src/load/selection.c src/load/selection.h \
	src/load/source.c src/load/source.h \
	src/load/source_list.c src/load/source_list.h
