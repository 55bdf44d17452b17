core_sources += \
	src/runtime/argument_names.c \
	src/runtime/context.c \
	src/runtime/functions.c \
	src/runtime/donation.c \
	src/runtime/input_binding.c \
	src/runtime/input_sources.c \
	src/runtime/inspect.c \
	src/runtime/label.c \
	src/runtime/module_loading.c \
	src/runtime/module_rewrites.c \
	src/runtime/modules.c \
	src/runtime/placement.c \
	src/runtime/position.c \
	src/runtime/profile.c \
	src/runtime/program_formats.c \
	src/runtime/programs.c \
	src/runtime/pytrees.c \
	src/runtime/run.c \
	src/runtime/trace.c \
	src/runtime/trace_folder.c
