core_sources += \
	src/ir/assembly.c \
	src/ir/attribute.c \
	src/ir/clone.c \
	src/ir/emit.c \
	src/ir/location.c \
	src/ir/module.c \
	src/ir/op_def.c \
	src/ir/raw_data.c \
	src/ir/roles.c \
	src/ir/schema.c \
	src/ir/scopes.c \
	src/ir/sharding.c \
	src/ir/tensor_text.c \
	src/ir/type.c \
	src/ir/type_checks.c \
	src/ir/type_text.c \
	src/ir/upgrade/old_dialect_forms.c \
	src/ir/upgrade/old_hlo_forms.c \
	src/ir/upgrade/old_names.c \
	src/ir/upgrade/upgrade.c
