core_sources += kernels/noise/noise.h kernels/noise/noise_dispatch.c
kernel_sources += kernels/noise/noise_kernels.c
