core_sources += \
	src/tensor/box_copy.c \
	src/tensor/forms.c \
	src/tensor/forms.h \
	src/tensor/layout.c \
	src/tensor/reader.c \
	src/tensor/value.c
