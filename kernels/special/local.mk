core_sources += \
	kernels/special/octave_tables.c kernels/special/octave_tables.h \
	kernels/special/special_exact.c kernels/special/special_exact.h
kernel_sources += \
	kernels/special/bessel.c kernels/special/bessel_tables.h \
	kernels/special/erf.c kernels/special/erf_tables.h \
	kernels/special/gamma.c kernels/special/gamma_tables.h \
	kernels/special/octaves.h \
	kernels/special/odd_erf_tables.h \
	kernels/special/pieces.h kernels/special/plain_tables.h \
	kernels/special/quick_tables.h kernels/special/short_cores.h \
	kernels/special/special.h \
	kernels/special/special_table.c \
	kernels/special/zeta.c kernels/special/zeta_tables.h
