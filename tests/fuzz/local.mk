fuzz_sources = \
	tests/fuzz/binary_targets.c \
	tests/fuzz/mutation.c tests/fuzz/mutation.h \
	tests/fuzz/program_target.c \
	tests/fuzz/targets.c tests/fuzz/targets.h \
	tests/fuzz/token_mutation.c

check_PROGRAMS += tests/fuzz/test_fuzzing
TESTS += tests/fuzz/test_fuzzing
tests_fuzz_test_fuzzing_SOURCES = tests/fuzz/test_fuzzing.c $(fuzz_sources)
tests_fuzz_test_fuzzing_LDADD = $(test_libraries)

# What `./dev fuzz` builds, with clang.
EXTRA_PROGRAMS += tests/fuzz/fuzzer
CLEANFILES += tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c $(fuzz_sources)
tests_fuzz_fuzzer_LDADD = libcore.la
tests_fuzz_fuzzer_LDFLAGS = -fsanitize=fuzzer
EXTRA_DIST += tests/fuzz/inputs tests/fuzz/seeds.py tests/hlo_text
EXTRA_DIST += tests/fuzz/inputs tests/fuzz/seeds.py tests/fuzz/binary_seeds.py
EXTRA_DIST += tests/formats
