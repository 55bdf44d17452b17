core_sources += \
	kernels/reduce/sum_dispatch.c \
	kernels/reduce/sums.h
kernel_sources += \
	kernels/reduce/fold.h \
	kernels/reduce/fold_kernels.c \
	kernels/reduce/fold_operand.h \
	kernels/reduce/integer_folds.h \
	kernels/reduce/long_sum.h \
	kernels/reduce/sum_kernels.c
