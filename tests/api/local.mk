api_tests = \
	tests/api/test_calls \
	tests/api/test_host \
	tests/api/test_memory \
	tests/api/test_tensors \
	tests/api/test_threads
check_PROGRAMS += $(api_tests)
TESTS += $(api_tests) tests/api/check_install.sh
AM_TESTS_ENVIRONMENT += export MAKE='$(MAKE)' CC='$(CC)' CFLAGS='$(CFLAGS)';

check_LTLIBRARIES += tests/api/libclient.la
tests_api_libclient_la_SOURCES = tests/api/client.c tests/api/client.h
api_test_libraries = tests/api/libclient.la $(test_libraries)

tests_api_test_calls_LDADD = $(api_test_libraries)
tests_api_test_host_LDADD = $(api_test_libraries)
tests_api_test_memory_LDADD = $(api_test_libraries)
tests_api_test_tensors_LDADD = $(api_test_libraries)
tests_api_test_threads_LDADD = $(api_test_libraries)

# localedef warns of the categories that are left out, and then exits with 1.
EXTRA_tests_api_test_host_DEPENDENCIES = tests/api/locales/comma/LC_NUMERIC
tests/api/locales/comma/LC_NUMERIC: tests/api/comma.locale
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
		{ localedef --force --quiet -i $(srcdir)/tests/api/comma.locale $(@D) || test -f $@; }
mostlyclean-local:
	rm -rf tests/api/locales
EXTRA_DIST += tests/api/comma.locale
