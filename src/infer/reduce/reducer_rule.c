#include "infer/reduce/reducer_rule.h"

static bool is_scalar(const hlo_type *type)
{
    return type->kind == HLO_TENSOR && type->rank == 0;
}

static unsigned promotion_class(hlo_element element)
{
    return hlo_element_is(element, HLO_BOOL | HLO_INTEGER) ? HLO_INTEGER
                                                           : hlo_elements[element].class;
}

static bool is_promotable(const hlo_type *from, const hlo_type *to)
{
    if (!from->quantization != !to->quantization ||
        (from->quantization && from->quantization->expressed != to->quantization->expressed))
        return false;
    return promotion_class(from->element) == promotion_class(to->element) &&
           hlo_elements[from->element].bits <= hlo_elements[to->element].bits;
}

hloref_error *hlo_require_scalar_of(const char *what, const hlo_type *type, const hlo_type *like)
{
    HLO_REQUIRE(is_scalar(type) && hlo_elements_equal(type, like),
                "%s has %s where it needs rank 0 and the element type of %s", what,
                HLO_TYPE_TEXT(type), HLO_TYPE_TEXT(like));
    return NULL;
}

hloref_error *hlo_require_predicate_result(const char *what, const hlo_region *region)
{
    const hlo_ssas results = hlo_region_exit(region)->operands;
    HLO_REQUIRE(results.count == 1, "%s must return one value, not %d", what, results.count);
    const hlo_type *type = results.items[0]->type;
    HLO_REQUIRE(is_scalar(type) && type->element == HLO_I1, "%s must return tensor<i1>, not %s",
                what, HLO_TYPE_TEXT(type));
    return NULL;
}

hloref_error *hlo_require_reducer_on(const char *what, const hlo_region *region,
                                     const hlo_type *const inputs[], const hlo_type *const inits[],
                                     int count)
{
    const hlo_ssas arguments = hlo_region_arguments(region);
    const hlo_ssas results = hlo_region_exit(region)->operands;
    HLO_REQUIRE(arguments.count == 2 * count, "%s must take %d arguments, not %d", what, 2 * count,
                arguments.count);
    HLO_REQUIRE(results.count == count, "%s must return %d values, not %d", what, count,
                results.count);
    for (int i = 0; i < count; i++) {
        const hlo_type *type = results.items[i]->type;
        HLO_REQUIRE(type->kind == HLO_TENSOR &&
                        (inits ? hlo_shapes_compatible(type, inits[i]) : type->rank == 0),
                    "%s must return tensors of rank %d, not %s", what, inits ? inits[i]->rank : 0,
                    HLO_TYPE_TEXT(type));
        for (int side = 0; side < 2; side++) {
            const hlo_type *argument = arguments.items[side * count + i]->type;
            HLO_REQUIRE(argument->rank == type->rank && hlo_types_compatible(argument, type),
                        "%s takes %s where it returns %s", what, HLO_TYPE_TEXT(argument),
                        HLO_TYPE_TEXT(type));
        }
        HLO_REQUIRE(is_promotable(inputs[i], type),
                    "%s works on %s, to which the elements of %s cannot be promoted", what,
                    HLO_TYPE_TEXT(type), HLO_TYPE_TEXT(inputs[i]));
    }
    return NULL;
}

hloref_error *hlo_require_reducer(const char *what, const hlo_region *region,
                                  const hlo_type *const inputs[], int count)
{
    return hlo_require_reducer_on(what, region, inputs, NULL, count);
}
