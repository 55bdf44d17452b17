check_PROGRAMS += tests/golden/test_golden tests/golden/test_kills
TESTS += tests/golden/test_golden tests/golden/test_kills
tests_golden_test_golden_LDADD = $(cli_test_libraries)
tests_golden_test_kills_LDADD = libcore.la $(cli_test_libraries)

# A case in each format version. Every later hloref must go on reading them, so they are never rewritten.
EXTRA_DIST += tests/golden/version1 tests/golden/version2
