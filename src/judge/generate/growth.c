#include "judge/generate/growth.h"

#include <string.h>

#include "ir/schema.h"
#include "judge/generate/makers.h"
#include "judge/generate/steering.h"
#include "judge/generate/themes.h"

/* The kinds of ops */

static bool fits_row(const hlo_maker_row *row, const hlo_op_def *def)
{
    if (row->role != def->role || !row->attribute)
        return row->role == def->role;
    const hlo_attr_schema *entry = hlo_schema_entry(def->attrs, hlo_span_of(row->attribute));
    return entry && entry->required;
}

static const hlo_maker_row *maker_of(const hlo_op_def *def)
{
    static const hlo_maker_row *const families[] = {hlo_movement_makers, hlo_indexing_makers,
                                                    hlo_linear_makers,   hlo_fold_makers,
                                                    hlo_control_makers,  hlo_system_makers};
    for (int f = 0; f < HLO_COUNT_OF(families); f++)
        for (const hlo_maker_row *row = families[f]; row->make; row++)
            if (fits_row(row, def))
                return row;
    return NULL;
}

/* Optimisers have most rules for the ops that are cheap and apply to many types. */
static int elementwise_weight(const hlo_op_def *def)
{
    if (def->role == HLO_CONVERTS)
        return 70;
    if (def->role == HLO_COMPARES || def->role == HLO_SELECTS)
        return 40;
    if (!(def->dialects & HLO_STABLEHLO))
        return 2;
    if (def->accuracy == HLO_ROUNDED_FUNCTION)
        return def->operands > 1 ? 8 : 4;
    const bool is_general = (def->types & HLO_INTEGER) && (def->types & HLO_FLOAT);
    return def->operands > 1 ? (is_general ? 25 : 12) : (is_general ? 10 : 6);
}

/* Without a maker if the op has an effect, or works on what is no tensor. */
static hlo_op_kind kind_of(const hlo_op_def *def, hlo_op_table table)
{
    if (def->tile)
        return (hlo_op_kind){.make = hlo_make_elementwise, .weight = elementwise_weight(def)};
    const hlo_op_def *form =
        def->static_form ? hlo_op_table_find(table, HLO_STABLEHLO, hlo_span_of(def->static_form))
                         : def;
    const hlo_maker_row *row = maker_of(form);
    /* Few backends take an op whose sizes are operands. */
    if (row)
        return (hlo_op_kind){.make = row->make,
                             .weight = def->traits & HLO_READS_VALUES ? 1 : row->weight};
    const bool can_be_guessed = !(def->traits & (HLO_SIDE_EFFECT | HLO_ANY_TYPES)) && !def->regions;
    return (hlo_op_kind){.make = can_be_guessed ? hlo_make_by_schema : NULL, .weight = 2};
}

static void add_kind(struct hloref_generator *generator, hlo_op_kind kind, unsigned dialect,
                     const char *name)
{
    kind.dialect = dialect;
    kind.name = hlo_arena_format(&generator->arena, "%s.%s", hlo_dialect_name(dialect), name);
    HLO_APPEND(&generator->arena, generator->kinds, generator->kind_count, kind);
}

/* 0 if jaxlib 0.10 lacks the op, as it does a reduction to a root, and CHLO's own forms of dynamic
 * ops. */
static unsigned dialect_of(const hlo_op_def *def)
{
    if (def->role == HLO_REDUCES_ACROSS_PROCESSES &&
        hlo_schema_entry(def->attrs, hlo_span_of("has_dynamic_root")))
        return 0;
    if (def->dialects & HLO_STABLEHLO)
        return HLO_STABLEHLO;
    if (def->role == HLO_CALLS)
        return def->dialects & HLO_FUNC;
    return def->static_form ? 0 : def->dialects & HLO_CHLO;
}

void hlo_list_op_kinds(struct hloref_generator *generator, hlo_op_table table)
{
    for (hlo_op_table family = table; *family; family++) {
        for (const hlo_op_def *def = *family; def->name; def++) {
            hlo_op_kind kind = dialect_of(def) ? kind_of(def, table) : (hlo_op_kind){0};
            if (!kind.make)
                continue;
            kind.def = def;
            add_kind(generator, kind, dialect_of(def), def->name);
            kind.weight = 1;
            kind.broadcasts = true;
            if (def->broadcast_name)
                add_kind(generator, kind, HLO_CHLO, def->broadcast_name);
        }
    }
}

/* Choosing among them */

static int depth_of(const hlo_sketch *sketch)
{
    const hlo_region *region = sketch->next->block->region;
    int depth = region->function->index > 0;
    for (; region->op; region = region->op->block->region)
        depth++;
    return depth;
}

static bool fits_style(hlo_style style, const hlo_op_kind *kind)
{
    const hlo_role role = kind->def->role;
    if (style == HLO_ANY_STYLE || kind->def->tile || kind->is_wanted || role == HLO_LOOPS_WHILE)
        return true;
    return style == HLO_SCALAR_STYLE
               ? hlo_role_has_links(role) || role == HLO_CALLS
               : role == HLO_REDUCES || (role >= HLO_RESHAPES && role <= HLO_REPEATS);
}

static bool fits_here(const hlo_sketch *sketch, const hlo_op_kind *kind)
{
    const hlo_role role = kind->def->role;
    if (hlo_role_of(hlo_enclosing_op(sketch)) == HLO_MAPS)
        return kind->def->tile && kind->dialect == HLO_STABLEHLO;
    if (!fits_style(sketch->theme.style, kind))
        return false;
    /* An op that is not run cannot be a part of one that is. */
    if (kind->def->traits & HLO_SIDE_EFFECT || role == HLO_DRAWS_BITS || role == HLO_QUANTIZES)
        return !depth_of(sketch);
    return role < HLO_CALLS || depth_of(sketch) < 2;
}

/* Optimisers rewrite an op together with the one before it, most often if that is its like. */
static const hlo_op_kind *next_kind(hlo_sketch *sketch)
{
    hlo_dice *dice = &sketch->dice;
    if (sketch->generator->wants_ops && hlo_chance(dice, 40))
        return hlo_some_kind(sketch, true);
    if (sketch->last_kind &&
        hlo_chance(dice, sketch->last_kind->def->role == HLO_CONVERTS ? 35 : 12))
        return sketch->last_kind;
    const hlo_theme *theme = &sketch->theme;
    return hlo_chance(dice, theme->favourite_percent)
               ? theme->favourites[hlo_pick(dice, theme->favourite_count)]
               : hlo_some_kind(sketch, false);
}

/* A result whose elements are all alike hides the faults before it, so few of those stay. */
static void make_lively(hlo_sketch *sketch, const hlo_op_kind *kind)
{
    kind->make(sketch, kind);
    const hlo_op *op = sketch->next->previous;
    const hlo_value *result = hlo_known_of(sketch, op->results.items[0])->value;
    const bool is_dull =
        result && (!hlo_is_varied(result) || (!result->count && sketch->theme.sizes[2]));
    if (is_dull && hlo_chance(&sketch->dice, 75))
        hlo_give_up(sketch, "the result is dull");
}

void hlo_grow(hlo_sketch *sketch, int steps)
{
    enum { MOST_FAILURES = 6 };
    const int outer_failures = sketch->failures;
    for (int choices = 3 * steps; steps > 0 && choices > 0; choices--) {
        const hlo_op_kind *kind = next_kind(sketch);
        for (int tries = 0; tries < 20 && !fits_here(sketch, kind); tries++)
            kind = hlo_some_kind(sketch, false);
        for (int failures = 0; failures < MOST_FAILURES && fits_here(sketch, kind); failures++) {
            sketch->failures = failures;
            if (hlo_attempt(sketch, make_lively, kind)) {
                sketch->last_kind = kind;
                steps--;
                break;
            }
        }
    }
    sketch->failures = outer_failures;
}
