libpfcli_a_SOURCES += \
	src/table/budget.c src/table/budget.h \
	src/table/group.h \
	src/table/groups.c src/table/groups.h \
	src/table/key_buffer.c src/table/key_buffer.h \
	src/table/key_map.c src/table/key_map.h \
	src/table/key_order.c src/table/key_order.h \
	src/table/merge_queue.c src/table/merge_queue.h \
	src/table/split_set.c src/table/split_set.h
