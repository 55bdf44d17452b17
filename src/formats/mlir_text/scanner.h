/* The parser's state, and its tokens. MLIR's tokens depend on context ("2x3xf32"), so they are
 * read on demand. `at` always rests on the start of one.
 *
 * The parser runs under hlo_arena_run: a function that meets bad input does not return. */
#ifndef HLO_FORMATS_MLIR_TEXT_SCANNER_H
#define HLO_FORMATS_MLIR_TEXT_SCANNER_H

#include "ir/module.h"

/* Something that the rest of the file must define. */
typedef struct {
    hlo_span name;
    hlo_attr *attr;
} hlo_reference;

typedef struct {
    hlo_reference *items;
    int count;
} hlo_references;

typedef struct {
    hlo_arena *arena;
    hlo_source source;
    const char *at;
    const char *previous_end; /* of the token before */
    int depth;
    bool has_block_comments; /* as HLO text has */
    bool is_in_own_form;     /* while an attribute of an op's syntax string is read */

    hlo_names aliases, known_types, resources, locations;
    hlo_references resource_uses;
    hlo_names alias_texts; /* to the span of the definition */
    struct hlo_location_alias *last_location;

    hlo_module *module;
    struct hlo_scope *scope; /* NULL where there is no module */
    hlo_names known_ops, values;
    hlo_names function_values; /* empty between functions, but kept for its memory */
    hlo_span *value_names;     /* in scope, oldest first */
    int value_name_count;
    struct hlo_labels *labels;             /* of the region being read */
    struct hlo_forward_uses *forward_uses; /* of the function being read; may be NULL */
    const char *line_start;                /* a place up to which lines were counted */
    int line;
} hlo_parser;

void hlo_parser_start(hlo_parser *p, hlo_arena *arena, const hlo_source *source);
/* Goes on from the first token at or after `place`. */
void hlo_move_to(hlo_parser *p, const char *place);
/* The text from `start` to the end of the last token. */
hlo_span hlo_span_since(const hlo_parser *p, const char *start);
/* Of the next token. */
hlo_place hlo_current_place(hlo_parser *p);

_Noreturn void hlo_fail_error(hlo_parser *p, const char *place, hloref_error *error);
_Noreturn HLO_PRINTF(4, 5) void hlo_fail_with(hlo_parser *p, hloref_status status,
                                              const char *place, const char *format, ...);
#define hlo_fail(p, place, ...) hlo_fail_with(p, HLOREF_INVALID, place, __VA_ARGS__)
_Noreturn void hlo_fail_expected(hlo_parser *p, const char *what);

/* Every recursive construct is read between these two. */
void hlo_nest(hlo_parser *p);
void hlo_unnest(hlo_parser *p);

bool hlo_is_digit(char c);

/* A token is punctuation or a keyword; a keyword does not match the start of a longer word. */
bool hlo_peek(const hlo_parser *p, const char *token);
bool hlo_accept(hlo_parser *p, const char *token);
void hlo_expect(hlo_parser *p, const char *token);
/* Reads a list whose opening token is already read: `for (int i = 0; hlo_more(p, i, "]"); i++)`. */
bool hlo_more(hlo_parser *p, int index, const char *close);

/* Empty if the next token is no identifier. */
hlo_span hlo_peek_word(const hlo_parser *p);
hlo_span hlo_parse_word(hlo_parser *p);
/* A name such as %0, ^bb1, #loc or !shape.size, with its sigil. */
hlo_span hlo_parse_name(hlo_parser *p, char sigil);
/* The string, with its quotes, or else the name with a sigil that starts at `place`. */
hlo_span hlo_token_at(hlo_parser *p, const char *place);
/* The text between the quotes, as written. */
hlo_span hlo_parse_raw_string(hlo_parser *p);
/* These three decode escapes, and give text that ends with a NUL. */
hlo_span hlo_parse_string(hlo_parser *p);
hlo_span hlo_parse_word_or_string(hlo_parser *p);
hlo_span hlo_parse_symbol_name(hlo_parser *p);

/* Decimal or hexadecimal. */
uint64_t hlo_parse_unsigned(hlo_parser *p);
int64_t hlo_parse_integer(hlo_parser *p);
double hlo_parse_double(hlo_parser *p);

/* Skips a bracket and everything up to its partner. */
void hlo_skip_brackets(hlo_parser *p);

#endif
