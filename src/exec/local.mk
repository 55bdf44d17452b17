core_sources += \
	src/exec/execute.c \
	src/exec/handlers.c \
	src/exec/map.c \
	src/exec/op_tiles.c \
	src/exec/plan.c \
	src/exec/region_program.c \
	src/exec/region_tiles.c \
	src/exec/schedule.c \
	src/exec/sequence.c \
	src/exec/sequence_plan.c \
	src/exec/support.c \
	src/exec/tile_pairs.c \
	src/exec/tile_program.c \
	src/exec/world.c
