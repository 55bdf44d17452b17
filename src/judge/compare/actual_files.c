#include "judge/compare/actual_files.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/arrays/npy.h"
#include "formats/arrays/npy_header.h"
#include "ir/type_text.h"
#include "judge/case/answer_save.h"

/* A compiler's refusal may quote a whole program. */
enum { MOST_MESSAGE_BYTES = 2000 };

/* NULL if the header cannot be read or is as it should be. */
static json_t *find_mismatch(const char *path, int index, const hlo_value *golden)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return NULL;
    hlo_npy_header header;
    hloref_error *error = hlo_npy_read_header(stream, &header);
    fclose(stream);
    if (error) {
        hloref_error_free(error);
        return NULL;
    }
    const hlo_type type = hlo_tensor_type(golden->element, golden->rank, golden->dims);
    hlo_value found = {.rank = header.rank, .dims = header.dims};
    error = hlo_npy_find_element(header.dtype, &type, &found.element);
    char text[2 * sizeof(hlo_short_text)];
    if (error)
        snprintf(text, sizeof text, "the dtype '%s'", header.dtype);
    else
        snprintf(text, sizeof text, "a %s", HLO_VALUE_TYPE_TEXT(&found));
    const bool is_wrong_type = error || found.element != golden->element;
    hloref_error_free(error);
    return is_wrong_type || !hlo_type_admits(&type, &found)
               ? hlo_mismatch_problem(index, golden, is_wrong_type, text)
               : NULL;
}

hloref_error *hlo_load_actual(const char *path, int index, const hlo_value *golden, hlo_heap *heap,
                              hlo_value **out_tensor, json_t **out_problem)
{
    const hlo_type type = hlo_tensor_type(golden->element, golden->rank, golden->dims);
    hloref_error *error = hlo_npy_load(path, &type, heap, out_tensor);
    if (!error || error->status == HLOREF_LIMIT)
        return error;
    struct stat status;
    const bool is_there = stat(path, &status) == 0;
    /* A pipe cannot be read twice. */
    *out_problem = is_there && S_ISREG(status.st_mode) ? find_mismatch(path, index, golden) : NULL;
    if (!*out_problem)
        *out_problem =
            hlo_result_problem(index, is_there ? "unreadable" : "missing", error->message);
    hloref_error_free(error);
    return NULL;
}

static json_t *shorten(const char *message)
{
    size_t length = strnlen(message, MOST_MESSAGE_BYTES);
    while ((message[length] & 0xC0) == 0x80)
        length--;
    return json_sprintf("%.*s%s", (int)length, message, message[length] ? "..." : "");
}

static json_t *set_failure(json_t *fields, const char *status, json_t *message)
{
    return hlo_json_set(hlo_json_set(fields, "status", json_string(status)), "message", message);
}

bool hlo_read_failure(const char *folder, json_t **fields)
{
    const hlo_path path = hlo_path_in(folder, "failure.json");
    if (access(folder, F_OK) != 0) {
        *fields = set_failure(*fields, "missing", json_string("there is no folder of results"));
        return true;
    }
    if (access(path.text, F_OK) != 0)
        return false;
    json_error_t problem;
    json_t *failure = json_load_file(path.text, JSON_ALLOW_NUL, &problem);
    const char *kind = hlo_text_in(failure, "kind");
    if (hlo_is_failure_kind(kind)) {
        *fields = set_failure(*fields, kind, shorten(hlo_text_in(failure, "message")));
    } else {
        char message[2 * sizeof problem.text];
        snprintf(message, sizeof message, "failure.json: %s",
                 failure ? "its kind must be refused, crashed or timeout" : problem.text);
        *fields = set_failure(*fields, "unreadable", hlo_json_text(message));
    }
    json_decref(failure);
    return true;
}
