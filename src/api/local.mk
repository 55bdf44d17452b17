core_sources += \
	src/api/shape_api.c \
	src/api/weights_api.c \
	src/api/shard_api.c \
	src/api/tensor_api.c
