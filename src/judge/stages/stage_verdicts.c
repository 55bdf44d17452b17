#include "judge/stages/stage_verdicts.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BRIEF_LINES = 12 };

size_t hloref_passes_stage_count(const hloref_passes *passes)
{
    return (size_t)passes->stage_count;
}

const hloref_stage *hloref_passes_stage(const hloref_passes *passes, size_t index)
{
    return index < hloref_passes_stage_count(passes) ? &passes->stages[index] : NULL;
}

static const hloref_stage *find_verdict(const hloref_stage stages[], int count,
                                        hloref_stage_verdict verdict)
{
    for (int i = 0; i < count; i++)
        if (stages[i].verdict == verdict)
            return &stages[i];
    return NULL;
}

const hloref_stage *hloref_passes_culprit(const hloref_passes *passes)
{
    return find_verdict(passes->stages, passes->stage_count, HLOREF_STAGE_DIFFERS);
}

/* Stages in a row often fail for one reason, on different lines. */
static const char *reason_of(const hloref_stage *stage)
{
    const char *colon = strstr(stage->details, ": ");
    return colon && strncmp(stage->details, "line ", 5) == 0 ? colon + 2 : stage->details;
}

static void write_stages(const hlo_module_verdicts *module, bool is_verbose, FILE *stream)
{
    static const char *const words[] = {"not run", "reference", "agrees", "differs"};
    const hloref_stage *const end = module->stages + module->count;
    for (const hloref_stage *stage = module->stages, *next; stage < end; stage = next) {
        next = stage + 1;
        if (is_verbose || stage->verdict == HLOREF_STAGE_NOT_RUN)
            fprintf(stream, "  %-9s %s%s%s\n", words[stage->verdict], stage->place,
                    *stage->pass_name && !strstr(stage->place, stage->pass_name) ? ", after " : "",
                    strstr(stage->place, stage->pass_name) ? "" : stage->pass_name);
        if (stage->verdict != HLOREF_STAGE_NOT_RUN)
            continue;
        fprintf(stream, "            %s\n", stage->details);
        while (!is_verbose && next < end && next->verdict == HLOREF_STAGE_NOT_RUN &&
               strcmp(reason_of(next), reason_of(stage)) == 0)
            next++;
        if (next > stage + 1)
            fprintf(stream, "            and likewise the next %td\n", next - stage - 1);
    }
}

static void write_culprit(const hloref_stage *culprit, bool is_verbose, FILE *stream)
{
    const hloref_stage *good = culprit - 1;
    while (good->verdict == HLOREF_STAGE_NOT_RUN)
        good--;
    if (*culprit->pass_name)
        fprintf(stream, "  The pass %s changed the values", culprit->pass_name);
    else
        fputs("  A pass without a dump of its own changed the values", stream);
    if (good + 1 < culprit)
        fprintf(stream, ", or else that of one of the %td stages before it that were not run",
                culprit - good - 1);
    fprintf(stream, ".\n  last good %s\n  first bad %s\n", good->place, culprit->place);
    const char *line = culprit->details;
    for (int count = 0; *line && (is_verbose || count < MOST_BRIEF_LINES); count++) {
        const int length = (int)strcspn(line, "\n");
        fprintf(stream, "    %.*s\n", length, line);
        line += length + (line[length] != '\0');
    }
    fputs(*line ? "    ...\n" : "", stream);
}

void hloref_passes_write(const hloref_passes *passes, bool is_verbose, FILE *stream)
{
    for (int m = 0; m < passes->module_count; m++) {
        const hlo_module_verdicts *module = &passes->modules[m];
        int counts[HLOREF_STAGE_DIFFERS + 1] = {0};
        for (int i = 0; i < module->count; i++)
            counts[module->stages[i].verdict]++;
        fprintf(stream, "%s: %d stage%s: %d agree with the first, %d differ, %d not run\n",
                module->stages->module, module->count, module->count == 1 ? "" : "s",
                counts[HLOREF_STAGE_AGREES], counts[HLOREF_STAGE_DIFFERS],
                counts[HLOREF_STAGE_NOT_RUN]);
        write_stages(module, is_verbose, stream);
        const hloref_stage *first =
            find_verdict(module->stages, module->count, HLOREF_STAGE_REFERENCE);
        if (first && first != module->stages)
            fprintf(stream, "  The first that ran is %s\n", first->place);
        const hloref_stage *culprit =
            find_verdict(module->stages, module->count, HLOREF_STAGE_DIFFERS);
        if (culprit)
            write_culprit(culprit, is_verbose, stream);
    }
}

void hloref_passes_free(hloref_passes *passes)
{
    if (passes)
        hlo_arena_free(&passes->arena);
    free(passes);
}
