kernel_sources += \
	kernels/basic/basic.h \
	kernels/basic/basic_table.c \
	kernels/basic/convert_kernels.c \
	kernels/basic/far_remainder.h \
	kernels/basic/float_bits.h \
	kernels/basic/float_kernels.c \
	kernels/basic/float_template.h \
	kernels/basic/integer_kernels.c \
	kernels/basic/integer_template.h \
	kernels/basic/loops.h \
	kernels/basic/pair_kernels.c \
	kernels/basic/storage_kernels.c \
	kernels/lanes.h
