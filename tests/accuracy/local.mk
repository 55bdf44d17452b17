check_LTLIBRARIES += tests/accuracy/libjudge.la
tests_accuracy_libjudge_la_SOURCES = \
	tests/accuracy/balls.c tests/accuracy/balls.h \
	tests/accuracy/functions.c tests/accuracy/functions.h \
	tests/accuracy/judge.c tests/accuracy/judge.h \
	tests/accuracy/oracle.c tests/accuracy/oracle.h \
	tests/accuracy/samples.c tests/accuracy/samples.h \
	tests/accuracy/screen.c tests/accuracy/screen.h

TESTS += tests/accuracy/accuracy_test
check_PROGRAMS += tests/accuracy/accuracy_test
tests_accuracy_accuracy_test_LDADD = tests/accuracy/libjudge.la $(test_libraries) $(ARB_LIBS)

TESTS += tests/accuracy/special_exact_test
check_PROGRAMS += tests/accuracy/special_exact_test
tests_accuracy_special_exact_test_LDADD = $(tests_accuracy_accuracy_test_LDADD)

TESTS += tests/accuracy/enclosure_test
check_PROGRAMS += tests/accuracy/enclosure_test
tests_accuracy_enclosure_test_LDADD = $(tests_accuracy_accuracy_test_LDADD)

# Built with the tests so that it cannot rot, but run by hand.
check_PROGRAMS += tests/accuracy/measure
tests_accuracy_measure_SOURCES = \
	tests/accuracy/measure.c tests/accuracy/sweep.c tests/accuracy/sweep.h src/cli/progress.c
tests_accuracy_measure_LDADD = tests/accuracy/libjudge.la libcore.la $(ARB_LIBS)

EXTRA_DIST += tests/accuracy/confirm_grades.py tests/accuracy/fft_errors.py
EXTRA_DIST += tests/accuracy/make_ties.py tests/accuracy/ties_f64.txt
EXTRA_DIST += tests/accuracy/make_hard_pairs.py tests/accuracy/peers.py
