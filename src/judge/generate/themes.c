#include "judge/generate/themes.h"

#include <string.h>

#include "judge/generate/operands.h"

const hlo_op_kind *hlo_some_kind(hlo_sketch *sketch, bool is_wanted)
{
    const struct hloref_generator *generator = sketch->generator;
    int total = 0;
    for (int i = 0; i < generator->kind_count; i++)
        total += !is_wanted || generator->kinds[i].is_wanted ? generator->kinds[i].weight : 0;
    int left = hlo_pick(&sketch->dice, total);
    for (const hlo_op_kind *kind = generator->kinds;; kind++) {
        left -= !is_wanted || kind->is_wanted ? kind->weight : 0;
        if (left < 0)
            return kind;
    }
}

/* Optimisers have rules for most short chains of the ops within one of these circles. Among all the
 * ops, any one such chain would seldom come up. */
typedef struct {
    const char *ops; /* of StableHLO */
    unsigned classes;
    bool cuts; /* so its tensors need room */
} circle;

static const circle circles[] = {
    {"add subtract multiply divide remainder negate abs", HLO_INTEGER, false},
    {"add subtract multiply divide negate abs convert", HLO_FLOAT, false},
    {"exponential log sqrt rsqrt power multiply divide abs", HLO_FLOAT, false},
    {"shift_left shift_right_logical shift_right_arithmetic and or xor not convert", HLO_INTEGER,
     false},
    {"compare select maximum minimum not add convert", HLO_INTEGER, false},
    {"compare select maximum minimum clamp not negate", HLO_FLOAT, false},
    {"transpose reshape broadcast_in_dim reverse dot_general reduce multiply", HLO_NUMBER, false},
    {"slice pad concatenate reverse reshape broadcast_in_dim", HLO_NUMBER, true},
    {"slice pad dynamic_slice dynamic_update_slice gather scatter", HLO_NUMBER, true},
    {"pad convolution reduce_window reduce reverse transpose slice", HLO_NUMBER, true},
};

static void favour(hlo_sketch *sketch, const char *names)
{
    const struct hloref_generator *generator = sketch->generator;
    const hlo_words words = hlo_split_words(hlo_sketch_arena(sketch), names);
    for (int i = 0; i < generator->kind_count; i++)
        if (generator->kinds[i].dialect == HLO_STABLEHLO &&
            hlo_has_word(words, generator->kinds[i].def->name))
            sketch->theme.favourites[sketch->theme.favourite_count++] = &generator->kinds[i];
}

static void keep_to_circle(hlo_sketch *sketch, const circle *chosen)
{
    hlo_theme *theme = &sketch->theme;
    const hlo_element element = hlo_any_element(sketch, chosen->classes);
    if (element)
        theme->elements[0] = element;
    for (int i = 0; chosen->cuts && i < 2; i++)
        theme->sizes[i] = hlo_roll(&sketch->dice, 5, 13);
    favour(sketch, chosen->ops);
    theme->favourite_percent = 85;
    /* Most of those rules that are wrong are so only at the extremes. */
    theme->has_extremes |= hlo_chance(&sketch->dice, 25);
}

static void choose_sizes(hlo_dice *dice, hlo_theme *theme)
{
    static const int64_t small[] = {1, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7, 8};
    static const int64_t large[] = {9, 13, 16, 17, 31, 32, 32, 33, 48, 64, 67, 128, 257, 1031};
    for (int i = 0; i < HLO_COUNT_OF(theme->sizes); i++)
        theme->sizes[i] = i && hlo_chance(dice, 25) ? theme->sizes[0] : HLO_PICK_FROM(dice, small);
    for (int i = 0; i < 2; i++)
        if (hlo_chance(dice, theme->style == HLO_FUSIBLE_STYLE ? 85 : 6))
            theme->sizes[i] = HLO_PICK_FROM(dice, large);
    if (hlo_chance(dice, 4))
        theme->sizes[2] = 0;
}

void hlo_choose_theme(hlo_sketch *sketch)
{
    hlo_dice *dice = &sketch->dice;
    hlo_theme *theme = &sketch->theme;
    theme->style = hlo_chance(dice, 85)   ? HLO_ANY_STYLE
                   : hlo_chance(dice, 75) ? HLO_FUSIBLE_STYLE
                                          : HLO_SCALAR_STYLE;
    for (int i = 0; i < HLO_COUNT_OF(theme->elements); i++)
        theme->elements[i] = hlo_any_element(sketch, 0);
    choose_sizes(dice, theme);
    theme->has_extremes = hlo_chance(dice, 45);
    theme->has_ties = hlo_chance(dice, 45);
    theme->constant_percent = hlo_chance(dice, 50) ? 25 : 65;
    if (theme->style == HLO_ANY_STYLE && hlo_chance(dice, 50)) {
        keep_to_circle(sketch, &HLO_PICK_FROM(dice, circles));
        return;
    }
    if (theme->style != HLO_ANY_STYLE)
        favour(sketch, theme->style == HLO_SCALAR_STYLE ? "while" : "reduce");
    while (theme->favourite_count < (theme->style == HLO_ANY_STYLE ? 4 : 2))
        theme->favourites[theme->favourite_count++] = hlo_some_kind(sketch, false);
    theme->favourite_percent = 25;
}
