bin_PROGRAMS += hloref
hloref_LDADD = libcore.la
hloref_SOURCES = src/cli/main.c \
	src/cli/bench_command.c \
	src/cli/check_command.c \
	src/cli/compare_command.c \
	src/cli/fuzz_commands.c \
	src/cli/generate_command.c \
	src/cli/golden_commands.c \
	src/cli/diverge_command.c \
	src/cli/info_commands.c \
	src/cli/passes_command.c \
	src/cli/inspect_command.c \
	src/cli/rewrite_commands.c \
	src/cli/run_command.c \
	src/cli/verify_command.c \
	src/cli/clock.h \
	src/cli/command.c src/cli/command.h \
	src/cli/job.c src/cli/job.h \
	src/cli/junit.c src/cli/junit.h \
	src/cli/outputs.c src/cli/outputs.h \
	src/cli/program_backend.c src/cli/program_backend.h \
	src/cli/program_text.c src/cli/program_text.h \
	src/cli/progress.c src/cli/progress.h \
	src/cli/quiet_start.c \
	src/cli/report.c src/cli/report.h \
	src/cli/search.c src/cli/search.h
