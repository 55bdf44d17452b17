# One non-recursive build. Each folder lists its files in its own local.mk.
ACLOCAL_AMFLAGS = -I build-aux/m4
AR_FLAGS = cr

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/src -I$(srcdir) \
	$(SLEEF_CFLAGS) $(MPFR_CFLAGS) $(OPENBLAS_CFLAGS) $(JANSSON_CFLAGS) $(MINIZIP_CFLAGS) $(ZLIB_CFLAGS)
# A contracted a * b + c would round differently from one machine to the next.
AM_CFLAGS = -std=c11 -ffp-contract=off -fno-math-errno -fvisibility=hidden -pthread \
	-Wall -Wextra -Wshadow -Wmissing-prototypes $(WERROR)

core_sources =
kernel_sources =
isa_libraries =
bin_PROGRAMS =
lib_LTLIBRARIES = libhloref.la
check_PROGRAMS =
EXTRA_PROGRAMS =
EXTRA_LTLIBRARIES =
TESTS =
CLEANFILES =
EXTRA_DIST = CHANGELOG.md MANIFEST.in README.md data dev docs examples pyproject.toml setup.py tools

include src/local.mk
include kernels/local.mk
include tests/local.mk
include tests/kernels/digest.mk

# The command and the tests link the objects directly: one starts sooner, the others see internals.
noinst_LTLIBRARIES = libcore.la $(isa_libraries)
libcore_la_SOURCES = $(core_sources)
libcore_la_LIBADD = $(isa_libraries) $(SLEEF_LIBS) $(MPFR_LIBS) $(JANSSON_LIBS) $(MINIZIP_LIBS) \
	$(LINKED_OPENBLAS_LIBS) -ldl -lm

libhloref_la_SOURCES =
libhloref_la_LIBADD = libcore.la
# current:revision:age, raised at a release by the rules in libtool's manual.
libhloref_la_LDFLAGS = -no-undefined -version-info 0:0:0
pkginclude_HEADERS = include/hloref/hloref.h include/hloref/compare.h include/hloref/golden.h include/hloref/trace.h \
	include/hloref/diverge.h include/hloref/outputs.h include/hloref/process.h \
	include/hloref/calls.h include/hloref/devices.h include/hloref/passes.h include/hloref/weights.h \
	include/hloref/generate.h include/hloref/fuzz.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = hloref.pc

# The page is made from the command's own help, so the command must be able to run here.
if !CROSS_COMPILING
nodist_man_MANS = hloref.1
endif
hloref.1: hloref$(EXEEXT) docs/hloref.1.in tools/man_page.sh
	$(AM_V_GEN)$(SHELL) $(srcdir)/tools/man_page.sh ./hloref$(EXEEXT) $(srcdir)/docs/hloref.1.in \
		>$@.new && mv $@.new $@
CLEANFILES += hloref.1

# Headers and the tests' files are shipped by kind, so that no list of them can fall behind.
dist-hook:
	(cd $(srcdir) && find kernels src tests -type f \( -name '*.[ch]' -o -name '*.mlir' \
		-o -name '*.np[yz]' -o -name '*.json' -o -name '*.toml' -o -name '*.txt' \
		-o -name '*.py' -o -name '*.sh' \) | tar -cf - -T -) | \
		(cd $(distdir) && chmod -R u+w . && tar -xf -)
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +
