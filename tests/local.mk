# Each Check suite is a program: its own file, the shared main and the library's objects.
AM_CPPFLAGS += $(CHECK_CFLAGS)
AM_TESTS_ENVIRONMENT = export HLOREF_SOURCE_DIR='$(abs_srcdir)';
test_libraries = tests/libsupport.la libcore.la $(CHECK_LIBS)

if CAN_TEST
check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES = tests/support/main.c tests/support/random.h tests/support/suite.h \
	tests/support/wrap.h

include tests/accuracy/local.mk
include tests/api/local.mk
include tests/cli/local.mk
include tests/complex/local.mk
include tests/demo/local.mk
include tests/golden/local.mk
include tests/fuzz/local.mk
include tests/kernels/local.mk
include tests/robustness/local.mk
include tests/runtime/local.mk
include tests/generate/local.mk
include tests/ir/local.mk
include tests/rewrite/local.mk
include tests/system/local.mk
include tests/movement/local.mk
include tests/reduction/local.mk
include tests/linear/local.mk
else
check-local:
	@echo "The tests need Check and Arb (Debian: check, libflint-arb-dev)." >&2; exit 1
endif
