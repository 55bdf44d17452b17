core_sources += \
	kernels/complex/complex_scalar.c \
	kernels/complex/complex_scalar.h \
	kernels/complex/far_power.c kernels/complex/far_power.h \
	kernels/complex/finite.h \
	kernels/complex/formulas.h \
	kernels/complex/in_double.c \
	kernels/complex/in_double_double.c \
	kernels/complex/in_mpfr.c \
	kernels/mpfr_state.h
kernel_sources += kernels/complex/complex_table.c
