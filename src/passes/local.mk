core_sources += \
	src/passes/evaluation.c \
	src/passes/facts.c \
	src/passes/optimize/constants.c \
	src/passes/optimize/fusion.c \
	src/passes/optimize/optimize.c \
	src/passes/optimize/product_operands.c \
	src/passes/optimize/product_operands.h \
	src/passes/optimize/tables.c \
	src/passes/propagation.c \
	src/passes/rewrite/analysis.c \
	src/passes/rewrite/editing.c \
	src/passes/rewrite/expand_broadcasts.c \
	src/passes/rewrite/fold.c \
	src/passes/rewrite/inline_clusters.c \
	src/passes/rewrite/known_values.c \
	src/passes/rewrite/lower_quantized.c \
	src/passes/rewrite/lower_shapes.c \
	src/passes/rewrite/refine.c \
	src/passes/rewrite/reify_shapes.c \
	src/passes/rewrite/shape_code.c \
	src/passes/rewrite/shape_formulas.c \
	src/passes/rewrite/specialize.c \
	src/passes/rewrite/tidy.c \
	src/passes/rewrite/widen.c
