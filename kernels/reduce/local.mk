kernel_sources += \
	kernels/reduce/fold.h \
	kernels/reduce/fold_kernels.c \
	kernels/reduce/integer_folds.h
