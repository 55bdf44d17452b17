core_sources += \
	kernels/fourier/fourier.h \
	kernels/fourier/fourier_dispatch.c
kernel_sources += \
	kernels/fourier/fourier_kernels.c \
	kernels/fourier/line_moves.h \
	kernels/fourier/unit_roots.h
