core_sources += \
	src/files/folder_switch.c \
	src/files/output_file.c \
	src/files/output_folder.c \
	src/files/output_set.c \
	src/files/path.c \
	src/files/stage.c
