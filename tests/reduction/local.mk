reduction_tests = \
	tests/reduction/test_loops \
	tests/reduction/test_reduce \
	tests/reduction/test_sort \
	tests/reduction/test_windows
check_PROGRAMS += $(reduction_tests)
TESTS += $(reduction_tests)

check_LTLIBRARIES += tests/reduction/libtrials.la
tests_reduction_libtrials_la_SOURCES = \
	tests/reduction/hard_sums.c \
	tests/reduction/hard_sums.h \
	tests/reduction/trials.c \
	tests/reduction/trials.h
reduction_test_libraries = tests/reduction/libtrials.la $(movement_test_libraries)

tests_reduction_test_loops_LDADD = $(reduction_test_libraries)
tests_reduction_test_loops_LDFLAGS = -Wl,--wrap=hlo_advance_scalar_loop
tests_reduction_test_reduce_LDADD = $(reduction_test_libraries)
tests_reduction_test_reduce_LDFLAGS = -Wl,--wrap=hlo_search_extremes
tests_reduction_test_sort_LDADD = $(reduction_test_libraries)
tests_reduction_test_sort_LDFLAGS = -Wl,--wrap=hlo_order_by_keys,--wrap=hlo_order_by_comparator
tests_reduction_test_windows_LDADD = $(reduction_test_libraries)
tests_reduction_test_windows_LDFLAGS = -Wl,--wrap=hlo_try_pool_gradient
