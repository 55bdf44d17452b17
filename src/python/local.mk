# `make python` leaves in python/ the package as the wheel holds it. Its extension, its command
# and its plugin share the one library in its folder lib.
python_bindings = \
	src/python/array_binding.c \
	src/python/binding.c \
	src/python/binding.h \
	src/python/call_binding.c \
	src/python/compare_binding.c \
	src/python/context_binding.c \
	src/python/files_binding.c \
	src/python/golden_binding.c \
	src/python/diverge_binding.c \
	src/python/diverge_binding.h \
	src/python/fuzz_binding.c \
	src/python/module_binding.c \
	src/python/passes_binding.c \
	src/python/weights_binding.c \
	src/python/process_binding.c \
	src/python/shape_binding.c

EXTRA_LTLIBRARIES += src/python/_core.la
src_python__core_la_SOURCES = $(python_bindings)
src_python__core_la_CPPFLAGS = $(AM_CPPFLAGS) $(PYTHON_CPPFLAGS)
# The library is named as a file, since libtool would add the paths of the build and of the prefix.
packaged_library = -Wl,.libs/libhloref.so
EXTRA_src_python__core_la_DEPENDENCIES = libhloref.la
src_python__core_la_LDFLAGS = -module -avoid-version -rpath $(libdir) $(packaged_library) \
	-export-symbols-regex '^PyInit_' -Wl,-rpath,'$$ORIGIN/lib'

src/python/plugin: $(src_pjrt_libhloref_pjrt_la_OBJECTS) libhloref.la
	$(AM_V_CCLD)$(CC) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -shared -o $@ src/pjrt/.libs/*.o \
		$(packaged_library) -Wl,-rpath,'$$ORIGIN'

src/python/command: $(hloref_OBJECTS) libhloref.la
	$(AM_V_CCLD)$(CC) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(hloref_OBJECTS) \
		$(packaged_library) -Wl,-rpath,'$$ORIGIN/../lib' -lm

# Files are replaced, not overwritten, since a running Python may have them loaded. A wheel cannot
# hold a symbolic link, so libhloref.so is a script that tells the linker the library's name.
python: src/python/_core.la src/python/command src/python/plugin
	$(AM_V_GEN)rm -rf python && $(MKDIR_P) python/hloref && cd python/hloref && \
		ln -s '$(abs_srcdir)/src/python/jax_plugins' .. && \
		mkdir bin lib include include/hloref && \
		cp ../../src/python/.libs/_core.so _core.abi3.so && \
		cp ../../src/python/command bin/hloref && \
		cp ../../src/python/plugin lib/libhloref_pjrt.so && \
		. ../../libhloref.la && cp ../../.libs/$$dlname lib && \
		echo "INPUT($$dlname)" >lib/libhloref.so && \
		cp '$(abs_srcdir)'/include/hloref/*.h include/hloref && \
		from='$(abs_srcdir)/src/python/hloref' && \
		ln -s "$$from"/*.py "$$from"/*.pyi "$$from/py.typed" .

clean-local:
	rm -rf python src/python/_core.la src/python/command src/python/plugin

.PHONY: python
EXTRA_DIST += src/python/hloref src/python/jax_plugins src/python/scripts
