/* Builds the findings about one result. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "ir/tensor_text.h"
#include "judge/compare/findings.h"

enum { SHOWN_IF_FAILED = 8, SHOWN_IF_PASSED = 3 };

static hlo_short_text decimal_text(hlo_element part, const char *from)
{
    const double value = hlo_element_is(part, HLO_FLOAT) ? hlo_load_float(part, from) : 0;
    if (isfinite(value))
        return hlo_element_text(part, from);
    return isnan(value) ? (hlo_short_text){"nan"}
           : value > 0  ? (hlo_short_text){"inf"}
                        : (hlo_short_text){"-inf"};
}

static hlo_short_text hex_text(hlo_element part, const char *from)
{
    hlo_short_text out;
    snprintf(out.text, sizeof out.text, "0x%0*" PRIX64, (hlo_elements[part].bits + 3) / 4,
             hlo_load_bits(part, from));
    return out;
}

static json_t *spell(hlo_short_text (*text_of)(hlo_element, const char *), hlo_element element,
                     const char *from)
{
    const hlo_element part = hlo_element_part(element);
    if (part == element)
        return json_string(text_of(part, from).text);
    return json_sprintf("(%s, %s)", text_of(part, from).text,
                        text_of(part, from + hlo_element_bytes(part)).text);
}

static json_t *describe_value(const hlo_value *tensor, int64_t index)
{
    const char *from = hlo_tensor_element(tensor, index);
    return json_pack("{s:o, s:o}", "decimal", spell(decimal_text, tensor->element, from), "hex",
                     spell(hex_text, tensor->element, from));
}

static json_t *describe_index(const hlo_value *tensor, int64_t index)
{
    json_t *position = json_array();
    int64_t stride = tensor->count;
    for (int d = 0; d < tensor->rank; d++) {
        stride /= tensor->dims[d];
        position = hlo_json_append(position, json_integer(index / stride % tensor->dims[d]));
    }
    return position;
}

static json_t *real_or_null(double value)
{
    return isnan(value) ? json_null() : json_real(value);
}

static json_t *describe_element(const hlo_compared *job, const hlo_wrong_element *element)
{
    json_t *inputs = json_array();
    for (int i = 0; i < job->input_count; i++)
        inputs = hlo_json_append(inputs,
                                 hlo_json_set(describe_value(job->inputs[i].tensor, element->index),
                                              "argument", json_integer(job->inputs[i].argument)));
    const hlo_element_error *error = &element->error;
    const hlo_value *bound = job->bounds.bound;
    return json_pack(
        "{s:o*, s:o, s:s, s:b, s:o, s:o, s:o, s:o, s:o, s:o}", //
        "bound",
        bound ? json_real(hlo_load_float(bound->element, hlo_tensor_element(bound, element->index)))
              : NULL,                                                             //
        "index", describe_index(job->golden, element->index),                     //
        "kind", hlo_difference_names[error->kind].key,                            //
        "passed", error->passes,                                                  //
        "ulp", error->is_unmeasurable ? json_null() : hlo_json_ulps(error->ulps), //
        "absolute", real_or_null(error->absolute),                                //
        "relative", real_or_null(error->relative),                                //
        "inputs", inputs,                                                         //
        "golden", describe_value(job->golden, element->index),                    //
        "actual", describe_value(job->actual, element->index));
}

static json_t *describe_worst(const hlo_compared *job, const hlo_differences *found)
{
    hlo_wrong_element worst[SHOWN_IF_FAILED];
    const int count =
        hlo_worst_elements(found, found->failures ? SHOWN_IF_FAILED : SHOWN_IF_PASSED, worst);
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        list = hlo_json_append(list, describe_element(job, &worst[i]));
    return list;
}

static json_t *describe_kinds(const hlo_differences *found)
{
    json_t *kinds = json_object();
    for (int k = HLO_DIFFERENCE_KINDS - 1; k > HLO_NO_DIFFERENCE; k--)
        if (found->kinds[k].count)
            kinds = hlo_json_set(kinds, hlo_difference_names[k].key,
                                 json_pack("{s:I, s:I}", "count", (json_int_t)found->kinds[k].count,
                                           "failed", (json_int_t)found->kinds[k].failures));
    return kinds;
}

static json_t *describe_histogram(const hlo_differences *found)
{
    json_t *rows = json_array();
    uint64_t from = 0;
    for (int b = 0; b < HLO_ULP_BUCKETS; b++) {
        const uint64_t to = b == 0 ? 0 : b > 64 ? UINT64_MAX : UINT64_C(1) << (b - 1);
        if (found->histogram[b])
            rows =
                hlo_json_append(rows, json_pack("[o, o, I]", hlo_json_ulps(from), hlo_json_ulps(to),
                                                (json_int_t)found->histogram[b]));
        from = to + 1;
    }
    return rows;
}

json_t *hlo_name_result(const hloref_function *function, int index, json_t *result)
{
    if (!function)
        return result;
    /* A tuple or a token would put the tensors and the signature out of step. */
    for (int i = 0; i <= index; i++)
        if (!hlo_type_is_shaped(function->ir->results.items[i]))
            return result;
    const hlo_fields dicts = hlo_get_fields(function->ir->attrs, "res_attrs");
    const char *name = index < dicts.count
                           ? hlo_get_text(dicts.items[index].value->fields, "jax.result_info", "")
                           : "";
    /* That is what JAX calls a lone array. */
    return *name && strcmp(name, "result") != 0 ? hlo_json_set(result, "name", hlo_json_text(name))
                                                : result;
}

json_t *hlo_mismatch_problem(int index, const hlo_value *golden, bool is_wrong_type,
                             const char *found)
{
    char message[4 * sizeof(hlo_short_text)];
    snprintf(message, sizeof message, "expected a %s, but found %s", HLO_VALUE_TYPE_TEXT(golden),
             found);
    return hlo_result_problem(index, is_wrong_type ? "wrong_type" : "wrong_shape", message);
}

json_t *hlo_result_findings(int index, const hlo_compared *job)
{
    const hlo_value *golden = job->golden;
    const hlo_type type = hlo_tensor_type(golden->element, golden->rank, golden->dims);
    if (!hlo_type_admits(&type, job->actual)) {
        char found[2 * sizeof(hlo_short_text)];
        snprintf(found, sizeof found, "a %s", HLO_VALUE_TYPE_TEXT(job->actual));
        return hlo_mismatch_problem(index, golden, job->actual->element != golden->element, found);
    }
    hlo_pictures pictures;
    if (!hlo_pictures_create(job, &pictures)) {
        hlo_pictures_free(&pictures);
        return NULL;
    }
    hlo_differences found;
    hlo_find_differences(job, &pictures, &found);
    json_t *result = json_pack(
        "{s:i, s:s, s:s, s:I, s:I, s:I, s:I, s:o, s:f, s:f, s:o, s:o, s:o, s:I}", "index", index, //
        "status", hlo_result_passes(job, &found) ? "passed" : "failed",                           //
        "type", HLO_TYPE_TEXT(&type),                                                             //
        "elements", (json_int_t)golden->count,                                                    //
        "different", (json_int_t)found.different,                                                 //
        "failed", (json_int_t)found.failures,                                                     //
        "unspecified", (json_int_t)found.unspecified,                                             //
        "max_ulp", hlo_json_ulps(found.max_ulp),                                                  //
        "max_absolute", found.max_absolute,                                                       //
        "max_relative", found.max_relative,                                                       //
        "kinds", describe_kinds(&found),                                                          //
        "histogram", describe_histogram(&found),                                                  //
        "worst", describe_worst(job, &found),                                                     //
        "unjudged", (json_int_t)hlo_count_unjudged(golden, &job->bounds));
    result = hlo_add_pictures(result, job, &pictures);
    hlo_pictures_free(&pictures);
    if (found.excused)
        result = hlo_json_set(result, "excused", json_integer(found.excused));
    if (!job->bounds.bound)
        return result;
    return hlo_json_set(result, "over_bound",
                        json_pack("{s:f, s:f, s:f, s:b}", "max", found.max_over_bound, "rms",
                                  found.rms_over_bound, "rms_limit", job->bounds.rms_limit,
                                  "rms_passed", !hlo_fails_as_a_whole(job, &found)));
}
