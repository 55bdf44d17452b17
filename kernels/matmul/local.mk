core_sources += \
	kernels/matmul/matmul.h \
	kernels/matmul/matmul_dispatch.c
kernel_sources += \
	kernels/matmul/elimination.h \
	kernels/matmul/inner.h \
	kernels/matmul/matmul_kernels.c \
	kernels/matmul/multiply_template.h \
	kernels/matmul/pack_template.h \
	kernels/matmul/rounding.h \
	kernels/matmul/second_passes.h \
	kernels/matmul/short_sums.h \
	kernels/matmul/split_sums.h \
	kernels/matmul/stored.h \
	kernels/matmul/streaming.h \
	kernels/matmul/strips.h

# A library of its own, for the flag that names OpenBLAS.
isa_libraries += kernels/libloader.la
kernels_libloader_la_SOURCES = kernels/matmul/blas.c kernels/matmul/blas.h
kernels_libloader_la_CPPFLAGS = $(AM_CPPFLAGS) $(BLAS_LOADER_CPPFLAGS)
