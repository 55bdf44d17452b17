core_sources += \
	src/base/arena.c \
	src/base/environment.c \
	src/base/error.c \
	src/base/heap.c \
	src/base/machine.c \
	src/base/names.c \
	src/base/pool.c \
	src/base/source.c \
	src/base/stack.c \
	src/base/text_stream.c
