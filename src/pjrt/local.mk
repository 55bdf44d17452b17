# The PJRT plugin, which JAX and other hosts load by its path.
lib_LTLIBRARIES += src/pjrt/libhloref_pjrt.la
src_pjrt_libhloref_pjrt_la_SOURCES = \
	src/pjrt/buffer.c \
	src/pjrt/devices.c \
	src/pjrt/element_types.c \
	src/pjrt/errors.c \
	src/pjrt/execution.c \
	src/pjrt/messages.c \
	src/pjrt/plugin.c \
	src/pjrt/program.c \
	src/pjrt/transfer.c
src_pjrt_libhloref_pjrt_la_LIBADD = libhloref.la
src_pjrt_libhloref_pjrt_la_LDFLAGS = -module -avoid-version -no-undefined
