# kernels/math is shared with the other families of maths kernels.
core_sources += \
	kernels/math/approximation.c kernels/math/approximation.h \
	kernels/math/ball.c kernels/math/ball.h \
	kernels/math/ball_tables.c kernels/math/ball_tables.h \
	kernels/math/dd_tables.c kernels/math/dd_tables.h \
	kernels/math/slow_path.c kernels/math/slow_path.h
kernel_sources += \
	kernels/math/dd_exp.h \
	kernels/math/dd_log.h \
	kernels/math/dd_rounding.h \
	kernels/math/double_double.h \
	kernels/math/driver.h \
	kernels/math/exp_core.h \
	kernels/math/lanes.h \
	kernels/math/log_core.h \
	kernels/math/math_tables.h \
	kernels/math/sleef_shim.h \
	kernels/math/table_rows.h

core_sources += \
	kernels/elementary/elementary_balls.c kernels/elementary/elementary_balls.h \
	kernels/elementary/exact_atan2.c kernels/elementary/exact_atan2.h \
	kernels/elementary/exact_logistic.c kernels/elementary/exact_logistic.h
kernel_sources += \
	kernels/elementary/elementary.h \
	kernels/elementary/elementary_table.c \
	kernels/elementary/elementary_tables.h \
	kernels/elementary/first_pass.h \
	kernels/elementary/lanes_f32.h \
	kernels/elementary/odd_pass.h \
	kernels/elementary/odd_tanh_tables.h \
	kernels/elementary/quick_cores.h \
	kernels/elementary/quick_lookup.h \
	kernels/elementary/real_angles.c \
	kernels/elementary/real_exponentials.c \
	kernels/elementary/real_logarithms.c \
	kernels/elementary/real_powers.c \
	kernels/elementary/real_trigonometry.c \
	kernels/elementary/two_passes.h

if CAN_TEST
TESTS += tests/kernels/test_elementary
check_PROGRAMS += tests/kernels/test_elementary
tests_kernels_test_elementary_LDADD = $(test_libraries)
endif
