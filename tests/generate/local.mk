check_PROGRAMS += tests/generate/test_generator
TESTS += tests/generate/test_generator
tests_generate_test_generator_LDADD = $(runtime_test_libraries)
