#include "formats/arrays/npy.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/arrays/npy_header.h"
#include "ir/type_text.h"
#include "tensor/reader.h"

typedef struct {
    char text[8];
} type_code;

/* The dtype without its byte order, as "f4". What ml_dtypes adds to NumPy is saved as void. */
static type_code code_of(hlo_element element)
{
    const hlo_element_info *info = &hlo_elements[element];
    char kind = 'V';
    if (info->class == HLO_BOOL)
        kind = 'b';
    else if (info->class == HLO_COMPLEX)
        kind = 'c';
    else if (info->class & HLO_INTEGER && info->bits >= 8)
        kind = info->class == HLO_SIGNED ? 'i' : 'u';
    else if (info->bytes > 1 && element != HLO_BF16)
        kind = 'f';
    type_code code;
    snprintf(code.text, sizeof code.text, "%c%d", kind, (unsigned char)info->bytes);
    return code;
}

hloref_error *hlo_npy_find_element(const char *dtype, const hlo_type *wanted,
                                   hlo_element *out_element)
{
    const char *code = dtype + (*dtype && strchr("<>|=", *dtype));
    if (wanted && wanted->element && strcmp(code, code_of(wanted->element).text) == 0) {
        *out_element = wanted->element;
        return NULL;
    }
    if (strcmp(code, "f1") == 0) {
        *out_element = HLO_F8E5M2;
        return NULL;
    }
    if (strcmp(code, "V1") == 0)
        return wanted ? hlo_invalid("expected %s, but the array has the type '%s' of 8-bit floats "
                                    "and narrower types",
                                    HLO_TYPE_TEXT(wanted), dtype)
                      : hlo_invalid("the type '%s' may be any 8-bit float or narrower type; only "
                                    "a program's signature can tell which",
                                    dtype);
    for (hlo_element element = HLO_I1; element < HLO_ELEMENT_COUNT; element++) {
        *out_element = element;
        if (element != HLO_TF32 && strcmp(code, code_of(element).text) == 0)
            return NULL;
    }
    return hlo_invalid("the array has the type '%s', which no tensor has", dtype);
}

/* Checks all that the header says, so that a false one allocates nothing. */
static hloref_error *check_header(hlo_npy_header *header, hlo_element element, int64_t size,
                                  const hlo_type *wanted)
{
    const hlo_value found = {.element = element, .rank = header->rank, .dims = header->dims};
    if (wanted && !hlo_type_admits(wanted, &found))
        return hlo_invalid("expected %s, but the array is a %s", HLO_TYPE_TEXT(wanted),
                           HLO_VALUE_TYPE_TEXT(&found));
    int64_t count;
    HLO_TRY(hlo_count_elements(header->rank, header->dims, &count));
    const int64_t needed = count * hlo_elements[element].bytes;
    const int64_t held = size - (int64_t)header->bytes;
    if (size >= 0 && held < needed)
        return hlo_invalid("the file is truncated: it holds %" PRId64 " of its %" PRId64
                           " bytes of data",
                           held, needed);
    return NULL;
}

static void swap_bytes(hlo_value *tensor)
{
    const size_t width = hlo_element_bytes(hlo_element_part(tensor->element));
    char *const end = tensor->data + hlo_tensor_bytes(tensor);
    for (char *part = tensor->data; part < end; part += width)
        for (size_t i = 0; i < width / 2; i++) {
            const char first = part[i];
            part[i] = part[width - 1 - i];
            part[width - 1 - i] = first;
        }
}

/* The rest of hloref relies on the unused bits of an element being 0. */
static hloref_error *normalize(hlo_value *tensor)
{
    unsigned char *bytes = (unsigned char *)tensor->data;
    const int64_t count = tensor->count;
    const int bits = hlo_elements[tensor->element].bits;
    if (tensor->element == HLO_I1) {
        for (int64_t i = 0; i < count; i++)
            bytes[i] = bytes[i] != 0;
    } else if (bits < 8) {
        for (int64_t i = 0; i < count; i++)
            bytes[i] &= (1 << bits) - 1;
    } else if (tensor->element == HLO_TF32) {
        const uint32_t *words = (const uint32_t *)tensor->data;
        for (int64_t i = 0; i < count; i++)
            if (words[i] & ((UINT32_C(1) << (32 - bits)) - 1))
                return hlo_invalid("element %" PRId64 " has more precision than tf32", i);
    }
    return NULL;
}

static hloref_error *read_data(FILE *stream, const hlo_npy_header *header, hlo_value *tensor)
{
    HLO_TRY(hlo_npy_read_bytes(stream, tensor->data, hlo_tensor_bytes(tensor), "data"));
    if (getc(stream) != EOF)
        return hlo_invalid("the file has more bytes than its header describes");
    if (ferror(stream))
        return hlo_invalid("cannot read: %s", strerror(errno));
    if (header->dtype[0] == '>')
        swap_bytes(tensor);
    int64_t stride = 1;
    for (int d = 0; header->is_column_major && d < tensor->rank; stride *= tensor->dims[d++])
        tensor->strides[d] = stride;
    return normalize(tensor);
}

hloref_error *hlo_npy_read(FILE *stream, int64_t size, const hlo_type *wanted, hlo_heap *heap,
                           hlo_value **out_tensor)
{
    hlo_npy_header header;
    hlo_element element = HLO_NO_ELEMENT;
    hlo_value *tensor;
    HLO_TRY(hlo_npy_read_header(stream, &header));
    HLO_TRY(hlo_npy_find_element(header.dtype, wanted, &element));
    HLO_TRY(check_header(&header, element, size, wanted));
    HLO_TRY(hlo_tensor_create(heap, element, header.rank, header.dims, &tensor));
    hloref_error *error = read_data(stream, &header, tensor);
    if (error)
        hlo_value_release(tensor);
    else
        *out_tensor = tensor;
    return error;
}

hloref_error *hlo_npy_load(const char *path, const hlo_type *wanted, hlo_heap *heap,
                           hlo_value **out_tensor)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return hlo_invalid("cannot open %s: %s", path, strerror(errno));
    struct stat status;
    const bool has_size = fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode);
    hloref_error *error =
        hlo_npy_read(stream, has_size ? status.st_size : -1, wanted, heap, out_tensor);
    fclose(stream);
    return error ? hlo_error_prefix(error, "%s: ", path) : NULL;
}

void hlo_npy_write(const hlo_value *tensor, FILE *stream)
{
    const size_t width = hlo_element_bytes(tensor->element);
    const type_code code = code_of(tensor->element);
    hlo_npy_header header = {.rank = tensor->rank};
    snprintf(header.dtype, sizeof header.dtype, "%c%s",
             width == 1 && code.text[0] != 'V' ? '|' : '<', code.text);
    memcpy(header.dims, tensor->dims, (size_t)tensor->rank * sizeof *header.dims);
    hlo_npy_write_header(&header, stream);

    if (hlo_tensor_is_row_major(tensor)) {
        fwrite(tensor->data, 1, hlo_tensor_bytes(tensor), stream);
        return;
    }
    hlo_reader reader;
    hlo_reader_of(&reader, tensor);
    _Alignas(16) char tile[1 << 15];
    const int64_t step = (int64_t)(sizeof tile / width);
    for (int64_t first = 0; first < tensor->count && !ferror(stream); first += step) {
        const int64_t count = tensor->count - first < step ? tensor->count - first : step;
        hlo_reader_copy(&reader, first, count, tile);
        fwrite(tile, width, (size_t)count, stream);
    }
}
