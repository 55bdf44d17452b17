check_LTLIBRARIES += tests/cli/libshell.la
tests_cli_libshell_la_SOURCES = tests/cli/shell.c tests/cli/shell.h
cli_test_libraries = tests/cli/libshell.la tests/libsupport.la $(CHECK_LIBS)

cli_tests = \
	tests/cli/test_arrays \
	tests/cli/test_cases \
	tests/cli/test_check \
	tests/cli/test_commands \
	tests/cli/test_compare \
	tests/cli/test_progress \
	tests/cli/test_diverge \
	tests/cli/test_fuzz \
	tests/cli/test_outputs \
	tests/cli/test_user_files
check_PROGRAMS += $(cli_tests)
TESTS += $(cli_tests)

tests_cli_test_arrays_LDADD = $(cli_test_libraries)
tests_cli_test_cases_LDADD = $(cli_test_libraries)
tests_cli_test_check_LDADD = $(cli_test_libraries)
tests_cli_test_commands_LDADD = $(cli_test_libraries)
tests_cli_test_compare_LDADD = $(cli_test_libraries)
tests_cli_test_diverge_LDADD = $(cli_test_libraries)
tests_cli_test_fuzz_LDADD = $(cli_test_libraries)
tests_cli_test_outputs_LDADD = $(cli_test_libraries)
tests_cli_test_user_files_LDADD = $(cli_test_libraries)
tests_cli_test_progress_SOURCES = tests/cli/test_progress.c src/cli/progress.c
tests_cli_test_progress_LDADD = $(cli_test_libraries)

# As NumPy wrote them: savez(a, b), savez_compressed(z=a, a=b) and savez(a, weights=b).
EXTRA_DIST += tests/cli/savez.npz tests/cli/savez_compressed.npz tests/cli/savez_mixed.npz
