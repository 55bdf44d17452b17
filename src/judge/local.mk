core_sources += \
	src/judge/backend/supervisor.c \
	src/judge/bounds/algorithm_noise.c \
	src/judge/bounds/bounds.c \
	src/judge/bounds/choice.c \
	src/judge/bounds/elementwise_noise.c \
	src/judge/bounds/excess_precision.c \
	src/judge/bounds/flushed_results.c \
	src/judge/bounds/liberties.c \
	src/judge/bounds/noise.c \
	src/judge/bounds/open_orders.c \
	src/judge/bounds/other_runs.c \
	src/judge/bounds/real_tiles.c \
	src/judge/bounds/scatter_targets.c \
	src/judge/bounds/spread.c \
	src/judge/bounds/unspecified.c \
	src/judge/campaign/campaign.c \
	src/judge/campaign/campaign_files.c \
	src/judge/campaign/cause.c \
	src/judge/campaign/evidence.c \
	src/judge/campaign/lessons.c \
	src/judge/campaign/task.c \
	src/judge/case/answer_save.c \
	src/judge/case/case.c \
	src/judge/case/case_check.c \
	src/judge/case/case_files.c \
	src/judge/case/case_make.c \
	src/judge/case/case_options.c \
	src/judge/case/case_read.c \
	src/judge/case/case_remake.c \
	src/judge/case/case_save.c \
	src/judge/case/check_program.c \
	src/judge/case/suite.c \
	src/judge/compare/actual_files.c \
	src/judge/compare/case_comparison.c \
	src/judge/compare/comparison.c \
	src/judge/compare/differences.c \
	src/judge/compare/element_error.c \
	src/judge/compare/error_map.c \
	src/judge/compare/error_plot.c \
	src/judge/compare/explanation.c \
	src/judge/compare/findings.c \
	src/judge/compare/findings_page.c \
	src/judge/compare/findings_text.c \
	src/judge/compare/input_alignment.c \
	src/judge/compare/picture_findings.c \
	src/judge/compare/result_findings.c \
	src/judge/diverge/diagnosis.c \
	src/judge/diverge/follow.c \
	src/judge/diverge/growth.c \
	src/judge/diverge/narrowing.c \
	src/judge/diverge/piece.c \
	src/judge/diverge/screening.c \
	src/judge/diverge/search.c \
	src/judge/diverge/shadows.c \
	src/judge/diverge/suspects.c \
	src/judge/diverge/trial.c \
	src/judge/diverge/verdict.c \
	src/judge/generate/combiners.c \
	src/judge/generate/control_makers.c \
	src/judge/generate/elementwise_makers.c \
	src/judge/generate/fold_makers.c \
	src/judge/generate/generator.c \
	src/judge/generate/growth.c \
	src/judge/generate/indexing_makers.c \
	src/judge/generate/linear_makers.c \
	src/judge/generate/made_data.c \
	src/judge/generate/movement_makers.c \
	src/judge/generate/op_words.c \
	src/judge/generate/operands.c \
	src/judge/generate/sketch.c \
	src/judge/generate/steering.c \
	src/judge/generate/system_makers.c \
	src/judge/generate/themes.c \
	src/judge/inputs/argument_uses.c \
	src/judge/inputs/case_inputs.c \
	src/judge/inputs/edges.c \
	src/judge/inputs/fill.c \
	src/judge/inputs/landmarks.c \
	src/judge/inputs/suite_plan.c \
	src/judge/shrink/bug_report.c \
	src/judge/shrink/control_edits.c \
	src/judge/shrink/data_edits.c \
	src/judge/shrink/draft.c \
	src/judge/shrink/op_edits.c \
	src/judge/shrink/reduce_case.c \
	src/judge/shrink/reducer.c \
	src/judge/shrink/retyping.c \
	src/judge/shrink/skipped_overflow.c \
	src/judge/shrink/symptom.c \
	src/judge/shrink/type_edits.c \
	src/judge/stages/dump_files.c \
	src/judge/stages/dump_stages.c \
	src/judge/stages/stage_budget.c \
	src/judge/stages/stage_judging.c \
	src/judge/stages/stage_verdicts.c

# The hard-to-round inputs are compiled in, so that an installed hloref needs no data files.
hard_input_files = $(srcdir)/data/hard/*.txt $(srcdir)/data/complex/hard_*.txt
nodist_libcore_la_SOURCES = hard_inputs.c findings_page_bytes.c
CLEANFILES += hard_inputs.c findings_page_bytes.c
EXTRA_DIST += src/judge/inputs/hard_inputs.awk src/judge/compare/findings_page.html

hard_inputs.c: $(srcdir)/src/judge/inputs/hard_inputs.awk $(hard_input_files)
	$(AM_V_GEN)$(AWK) -f $(srcdir)/src/judge/inputs/hard_inputs.awk $(hard_input_files) \
		>$@.tmp && mv $@.tmp $@

findings_page_bytes.c: $(srcdir)/src/judge/compare/findings_page.html
	$(AM_V_GEN){ echo 'const unsigned char hlo_findings_page[] = {'; \
		od -An -v -tu1 $(srcdir)/src/judge/compare/findings_page.html | sed 's/[0-9][0-9]*/&,/g'; \
		echo '0};'; } >$@.tmp && mv $@.tmp $@
