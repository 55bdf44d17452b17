core_sources += \
	src/numeric/element.c \
	src/numeric/exact_sum.c \
	src/numeric/float_format.c \
	src/numeric/ulp.c
