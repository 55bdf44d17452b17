/* The header of a .npy file: a signature, a version, and a Python dictionary. */
#ifndef HLO_FORMATS_ARRAYS_NPY_HEADER_H
#define HLO_FORMATS_ARRAYS_NPY_HEADER_H

#include "tensor/value.h"

typedef struct {
    char dtype[16]; /* as in "<f4", cut to fit */
    bool is_column_major;
    int rank;
    int64_t dims[HLO_MAX_RANK];
    size_t bytes; /* of the header itself; set by reading */
} hlo_npy_header;

/* Fills `to`, or says that the file is truncated within its `part`. */
hloref_error *hlo_npy_read_bytes(FILE *stream, void *to, size_t bytes, const char *part);

hloref_error *hlo_npy_read_header(FILE *stream, hlo_npy_header *out_header);
void hlo_npy_write_header(const hlo_npy_header *header, FILE *stream);

#endif
