linear_tests = \
	tests/linear/test_convolution \
	tests/linear/test_dot \
	tests/linear/test_exact_sum \
	tests/linear/test_fft \
	tests/linear/test_product_paths \
	tests/linear/test_random \
	tests/linear/test_solves
check_PROGRAMS += $(linear_tests)
TESTS += $(linear_tests)

check_LTLIBRARIES += tests/linear/libproducts.la
tests_linear_libproducts_la_SOURCES = \
	tests/linear/everywhere.c \
	tests/linear/everywhere.h \
	tests/linear/products.c \
	tests/linear/products.h
linear_test_libraries = tests/linear/libproducts.la $(movement_test_libraries)

tests_linear_test_convolution_LDADD = $(linear_test_libraries)
tests_linear_test_dot_LDADD = $(linear_test_libraries)
tests_linear_test_dot_LDFLAGS = -Wl,--wrap=hlo_blas_multiply
tests_linear_test_exact_sum_LDADD = $(test_libraries)
tests_linear_test_fft_LDADD = $(linear_test_libraries)
tests_linear_test_product_paths_LDADD = $(linear_test_libraries)
tests_linear_test_product_paths_LDFLAGS = \
	-Wl,--wrap=hlo_matmul_kernels_for -Wl,--wrap=hlo_convert_in_place -Wl,--wrap=hlo_eval_product
tests_linear_test_random_LDADD = $(linear_test_libraries)
tests_linear_test_solves_LDADD = $(linear_test_libraries)
EXTRA_DIST += tests/jax/compare_with_xla.py tests/jax/programs.py
