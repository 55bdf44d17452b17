# kernel_sources are built once per instruction set, core_sources once.
# Base names must differ across folders: libtool gathers the objects by name.
core_sources += kernels/dispatch.c kernels/kernels.h
kernel_sources += kernels/families.h kernels/simd.h kernels/table.c

include kernels/basic/local.mk
include kernels/complex/local.mk
include kernels/copy/local.mk
include kernels/elementary/local.mk
include kernels/fourier/local.mk
include kernels/reduce/local.mk
include kernels/matmul/local.mk
include kernels/noise/local.mk
include kernels/special/local.mk

isa_libraries += kernels/libgeneric.la
kernels_libgeneric_la_SOURCES = $(kernel_sources)
kernels_libgeneric_la_CFLAGS = $(AM_CFLAGS) -DHLO_ISA=generic -DHLO_GENERIC

if X86_64
isa_libraries += kernels/libavx2.la kernels/libavx512.la
kernels_libavx2_la_SOURCES = $(kernel_sources)
kernels_libavx2_la_CFLAGS = $(AM_CFLAGS) -DHLO_ISA=avx2 -DHLO_AVX2 -mavx2 -mfma -mf16c
kernels_libavx512_la_SOURCES = $(kernel_sources)
kernels_libavx512_la_CFLAGS = $(AM_CFLAGS) -DHLO_ISA=avx512 -DHLO_AVX512 -mfma -mf16c \
	-mavx512f -mavx512bw -mavx512cd -mavx512dq -mavx512vl
endif

if AARCH64
isa_libraries += kernels/libneon.la
kernels_libneon_la_SOURCES = $(kernel_sources)
kernels_libneon_la_CFLAGS = $(AM_CFLAGS) -DHLO_ISA=neon -DHLO_NEON
endif
