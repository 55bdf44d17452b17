# `make python` leaves an importable package in python/. The library is linked into its extension.
python_bindings = \
	src/python/array_binding.c \
	src/python/binding.c \
	src/python/binding.h \
	src/python/compare_binding.c \
	src/python/context_binding.c \
	src/python/files_binding.c \
	src/python/golden_binding.c \
	src/python/diverge_binding.c \
	src/python/module_binding.c \
	src/python/passes_binding.c \
	src/python/weights_binding.c \
	src/python/process_binding.c \
	src/python/shape_binding.c

EXTRA_LTLIBRARIES += src/python/_core.la
src_python__core_la_SOURCES = $(python_bindings)
src_python__core_la_CPPFLAGS = $(AM_CPPFLAGS) $(PYTHON_CPPFLAGS)
src_python__core_la_LIBADD = libcore.la
src_python__core_la_LDFLAGS = -module -avoid-version -rpath $(libdir) \
	-export-symbols-regex '^PyInit_'

# The extension is replaced, not overwritten, since a running Python may have it loaded.
python: src/python/_core.la
	$(AM_V_GEN)$(MKDIR_P) python/hloref && rm -f python/hloref/*.*
	$(AM_V_at)cp src/python/.libs/_core.so python/hloref/_core.abi3.so
	$(AM_V_at)cd python/hloref && from='$(abs_srcdir)/src/python/hloref' && \
		ln -s "$$from"/*.py "$$from"/*.pyi "$$from/py.typed" .

clean-local:
	rm -rf python src/python/_core.la

.PHONY: python
EXTRA_DIST += src/python/hloref
