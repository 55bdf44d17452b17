/* Reads a type or a tensor that is a whole string, as a command line gives it. */
#include "formats/mlir_text/parse.h"

#include <string.h>

#include "formats/mlir_text/attribute_parser.h"
#include "formats/mlir_text/literal_parser.h"
#include "formats/mlir_text/type_parser.h"

typedef struct {
    hlo_parser parser;
    const hlo_type *type;
    hlo_value *tensor;
} request;

static void expect_end(hlo_parser *p)
{
    if (*p->at)
        hlo_fail_expected(p, "nothing more");
}

static void parse_type(void *data)
{
    request *job = data;
    hlo_parser *p = &job->parser;
    job->type = hlo_peek_type(p) ? hlo_parse_type(p) : hlo_parse_bare_tensor_type(p);
    expect_end(p);
}

static void parse_tensor(void *data)
{
    request *job = data;
    hlo_parser *p = &job->parser;
    if (strchr(p->at, '=')) {
        const hlo_type *type = hlo_parse_bare_tensor_type(p);
        hlo_expect(p, "=");
        job->tensor = hlo_parse_flat_elements(p, type);
        return;
    }
    job->tensor = hlo_parse_attribute(p)->tensor;
    expect_end(p);
    if (!job->tensor)
        hlo_fail(p, p->at, "expected a literal with its values");
}

static hloref_error *parse_whole(hlo_arena *arena, const char *text, void (*parse)(void *),
                                 request *job)
{
    const hlo_source source = {.text = text, .size = strlen(text)};
    hlo_parser_start(&job->parser, arena, &source);
    return hlo_arena_run(arena, parse, job);
}

hloref_error *hlo_parse_type_text(hlo_arena *arena, const char *text, const hlo_type **out_type)
{
    request job;
    HLO_TRY(parse_whole(arena, text, parse_type, &job));
    *out_type = job.type;
    return NULL;
}

hloref_error *hlo_parse_tensor_text(hlo_arena *arena, const char *text, hlo_value **out_tensor)
{
    request job;
    HLO_TRY(parse_whole(arena, text, parse_tensor, &job));
    *out_tensor = job.tensor;
    return NULL;
}
