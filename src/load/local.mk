libpfcli_a_SOURCES += \
	src/load/dated_rows.c src/load/dated_rows.h \
	src/load/file_stream.c src/load/file_stream.h \
	src/load/key_column.c src/load/key_column.h \
	src/load/key_picker.c src/load/key_picker.h \
	src/load/row_list.c src/load/row_list.h \
	src/load/rows.c src/load/rows.h \
	src/load/selection.c src/load/selection.h \
	src/load/series_order.c src/load/series_order.h \
	src/load/source.c src/load/source.h \
	src/load/source_list.c src/load/source_list.h \
	src/load/survey.c src/load/survey.h
