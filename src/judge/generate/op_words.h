/* The words that describe an op, by which a backend's refusals are learnt and avoided. */
#ifndef HLO_JUDGE_GENERATE_OP_WORDS_H
#define HLO_JUDGE_GENERATE_OP_WORDS_H

#include "ir/module.h"

typedef struct {
    const char **items;
    int count;
} hlo_words;

/* Both run under the arena. hloref_module_describe_ops says what the words are. */
hlo_words hlo_op_words(hlo_arena *arena, const hlo_op *op);
hlo_words hlo_split_words(hlo_arena *arena, const char *text);

bool hlo_has_word(hlo_words words, const char *word);
bool hlo_has_words(hlo_words words, hlo_words wanted);

#endif
