libpfcli_a_SOURCES += \
	src/hll/estimate.c src/hll/estimate.h \
	src/hll/hash_set.c src/hll/hash_set.h \
	src/hll/intern.c src/hll/intern.h \
	src/hll/kind.c src/hll/kind.h \
	src/hll/overlap.c src/hll/overlap.h \
	src/hll/overlap_climb.c \
	src/hll/overlap_fit.c \
	src/hll/overlap_model.h \
	src/hll/overlap_pairs.c \
	src/hll/rank.h \
	src/hll/registers.h \
	src/hll/schema.c src/hll/schema.h \
	src/hll/schema_match.c \
	src/hll/sketch.c src/hll/sketch.h \
	src/hll/sketch_forms.h \
	src/hll/sketch_list.c \
	src/hll/sketch_merge.c \
	src/hll/sketch_patch.c \
	src/hll/sketch_read.c \
	src/hll/tag.c src/hll/tag.h \
	src/hll/window.c src/hll/window.h \
	src/hll/window_tally.c src/hll/window_tally.h

kernel_sources += \
	src/hll/hash_set_template.c \
	src/hll/list_template.c \
	src/hll/registers_template.c
