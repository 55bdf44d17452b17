core_sources += \
	src/api/context.c \
	src/api/rewrite.c \
	src/api/shape_api.c \
	src/api/suite_api.c \
	src/api/tensor_api.c
