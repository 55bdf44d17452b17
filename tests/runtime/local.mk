runtime_tests = \
	tests/runtime/test_broadcasts \
	tests/runtime/test_long_ops \
	tests/runtime/test_op_programs \
	tests/runtime/test_optimizer \
	tests/runtime/test_options \
	tests/runtime/test_pairs \
	tests/runtime/test_rows \
	tests/runtime/test_sequences
check_PROGRAMS += $(runtime_tests)
TESTS += $(runtime_tests) tests/runtime/check_op_names.sh
TESTS += tests/runtime/check_op_page.sh tests/runtime/check_programs.sh
EXTRA_DIST += tests/runtime/check_op_names.sh
EXTRA_DIST += tests/invalid tests/programs tests/runtime/check_programs.sh

check_LTLIBRARIES += tests/runtime/librunning.la
tests_runtime_librunning_la_SOURCES = \
	tests/runtime/parts.c \
	tests/runtime/parts.h \
	tests/runtime/running.c \
	tests/runtime/running.h
runtime_test_libraries = tests/runtime/librunning.la $(test_libraries)

tests_runtime_test_broadcasts_LDADD = $(runtime_test_libraries)
tests_runtime_test_long_ops_LDADD = $(runtime_test_libraries)
tests_runtime_test_op_programs_LDADD = $(runtime_test_libraries)
tests_runtime_test_optimizer_LDADD = $(runtime_test_libraries)
tests_runtime_test_optimizer_LDFLAGS = -Wl,--wrap=hlo_advance_scalar_loop
tests_runtime_test_options_LDADD = $(runtime_test_libraries)
tests_runtime_test_pairs_LDADD = $(runtime_test_libraries)
tests_runtime_test_rows_LDADD = $(runtime_test_libraries)
tests_runtime_test_sequences_LDADD = $(runtime_test_libraries)
tests_runtime_test_sequences_LDFLAGS = -Wl,--wrap=hlo_tensor_create
