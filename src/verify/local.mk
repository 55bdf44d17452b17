core_sources += \
	src/verify/dominance.c \
	src/verify/verify.c
