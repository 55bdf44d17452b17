core_sources += \
	src/ir/attribute.c \
	src/ir/clone.c \
	src/ir/emit.c \
	src/ir/location.c \
	src/ir/module.c \
	src/ir/op_def.c \
	src/ir/roles.c \
	src/ir/scopes.c \
	src/ir/type.c \
	src/ir/type_text.c
