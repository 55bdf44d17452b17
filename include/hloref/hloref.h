/* hloref: the reference interpreter for CHLO, MHLO and StableHLO programs.
 *
 * A function that can fail returns an error, which the caller frees, or NULL on success. Results
 * go to the trailing out_ parameters, and only on success. Every *_free accepts NULL.
 *
 * Modules and tensors are immutable, so threads may share them; so may they a context, once its
 * options are set. The caller's floating-point environment and locale neither change results nor
 * are changed. */
#ifndef HLOREF_HLOREF_H
#define HLOREF_HLOREF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HLOREF_API __attribute__((visibility("default")))

typedef struct hloref_error hloref_error;
typedef struct hloref_context hloref_context;
typedef struct hloref_module hloref_module;
typedef struct hloref_function hloref_function;
typedef struct hloref_tensor hloref_tensor;

HLOREF_API const char *hloref_version(void);

/* Errors */

/* The values are the exit codes of the hloref command. */
typedef enum {
    HLOREF_OK = 0,
    HLOREF_CHECK_FAILED = 1,
    HLOREF_INVALID = 2,
    HLOREF_UNSUPPORTED = 3,
    HLOREF_LIMIT = 4,
} hloref_status;

HLOREF_API hloref_status hloref_error_status(const hloref_error *error);
HLOREF_API const char *hloref_error_message(const hloref_error *error);
/* The line of the program that the error is about, or 0. */
HLOREF_API int hloref_error_line(const hloref_error *error);
/* "file:line:col: error: message", the source line and a caret; "file: byte N: error: message"
 * for a binary file that cannot be read; NULL if there is no place. */
HLOREF_API const char *hloref_error_diagnostic(const hloref_error *error);
HLOREF_API void hloref_error_free(hloref_error *error);

/* Contexts: options, worker threads and reusable memory */

HLOREF_API hloref_error *hloref_context_create(hloref_context **out_context);
/* Takes a run option of the command, without its dashes: "threads", "isa", "accumulate",
 * "denormals", "precision", "max-memory", "max-packed" or "max-steps". */
HLOREF_API hloref_error *hloref_context_set(hloref_context *context, const char *option,
                                            const char *value);
/* Gets each tensor that a program prints, probes, traces or writes to its outfeed, with the op's
 * name, its line and its probe_id or tag. The tensor may be strided, and lasts only for the call.
 * One run makes one call at a time, though not always on the caller's thread. */
typedef void hloref_listener(void *data, const char *op, int line, const char *label,
                             const hloref_tensor *tensor);
/* Without a listener, such tensors are dropped. */
HLOREF_API void hloref_context_listen(hloref_context *context, hloref_listener *listener,
                                      void *data);
/* Asked every few milliseconds during a run, on the thread that started it. An answer of true ends
 * the run with HLOREF_LIMIT. */
typedef bool hloref_interrupter(void *data);
HLOREF_API void hloref_context_interrupt_by(hloref_context *context,
                                            hloref_interrupter *interrupter, void *data);
/* Writes "name: value" lines: instruction sets, threads and library versions. */
HLOREF_API void hloref_context_describe(const hloref_context *context, FILE *stream);
/* Tensors that the context made stay valid. */
HLOREF_API void hloref_context_free(hloref_context *context);

/* Modules */

/* Reads and verifies a program in any format, which its content tells. The bytes may be freed on
 * return. Diagnostics call the program `name`, and count its lines from `first_line`. */
HLOREF_API hloref_error *hloref_module_parse(const char *text, size_t size, const char *name,
                                             int first_line, hloref_module **out_module);
/* These two read the constants of a binary file into the place where they stay. */
HLOREF_API hloref_error *hloref_module_load(const char *path, hloref_module **out_module);
HLOREF_API hloref_error *hloref_module_read(FILE *stream, const char *name,
                                            hloref_module **out_module);
/* Takes a part's module, which is freed on return, or else takes over the error from reading it. */
typedef void hloref_part_visitor(void *data, int first_line, const hloref_module *module,
                                 hloref_error *error);
/* Reads each of the programs that `// -----` lines divide a text into. It skips parts that hold
 * only comments, unless all do. Returns false, and sets errno, if the stream cannot be read. */
HLOREF_API bool hloref_module_read_parts(FILE *stream, const char *name, hloref_part_visitor *visit,
                                         void *data);
/* Writes the signatures, how often each op is used, and every op that cannot run with its line. */
HLOREF_API hloref_error *hloref_module_inspect(const hloref_module *module,
                                               const hloref_context *context, FILE *stream);
HLOREF_API void hloref_module_free(hloref_module *module);

/* Functions, which belong to their module */

HLOREF_API size_t hloref_module_function_count(const hloref_module *module);
HLOREF_API const hloref_function *hloref_module_function(const hloref_module *module, size_t index);
/* A NULL `name` finds `main`, or else the only public function. */
HLOREF_API hloref_error *hloref_module_find_function(const hloref_module *module, const char *name,
                                                     const hloref_function **out_function);

HLOREF_API const char *hloref_function_name(const hloref_function *function);
HLOREF_API bool hloref_function_is_public(const hloref_function *function);
/* A file may hold several `module` ops. They count from 1, and 0 stands for outside them all. */
HLOREF_API size_t hloref_function_scope(const hloref_function *function);
/* Arguments and results are tensors: a tuple counts as its members in order, a scalar as a tensor
 * of rank 0, and a token not at all. Types are spelled as in MLIR. */
HLOREF_API size_t hloref_function_argument_count(const hloref_function *function);
HLOREF_API size_t hloref_function_result_count(const hloref_function *function);
HLOREF_API const char *hloref_function_argument_type(const hloref_function *function, size_t index);
HLOREF_API const char *hloref_function_result_type(const hloref_function *function, size_t index);
/* From the argument's location or attributes, as "params['w']". NULL if it has none. */
HLOREF_API const char *hloref_function_argument_name(const hloref_function *function, size_t index);
/* Finds the argument that each of `count` inputs is for, by the rules of the command's --input.
 * Inputs whose name is NULL take, in order, the arguments that the others leave. `out_arguments`
 * may be written on failure too. */
HLOREF_API hloref_error *hloref_function_bind(const hloref_function *function,
                                              const char *const names[], size_t count,
                                              size_t out_arguments[]);

enum { HLOREF_MAX_RANK = 32, HLOREF_UNKNOWN = -1 };

/* The rank, and any size, may be HLOREF_UNKNOWN. */
typedef struct {
    int rank;
    int64_t dims[HLOREF_MAX_RANK];
} hloref_shape;

/* The types of arguments and results, in parts. `element_type` is what a tensor must have: for a
 * quantised type its storage type. It is NULL past the last index, or if no tensor fits. */
typedef struct {
    const char *element_type;
    hloref_shape shape;
} hloref_tensor_type;
HLOREF_API hloref_tensor_type hloref_function_argument(const hloref_function *function,
                                                       size_t index);
HLOREF_API hloref_tensor_type hloref_function_result(const hloref_function *function, size_t index);

/* Refuses a function that uses anything unsupported. A run does this first, too. */
HLOREF_API hloref_error *hloref_function_prepare(const hloref_function *function,
                                                 hloref_context *context);
/* Fills `out_results` with hloref_function_result_count tensors, which the caller frees. They
 * are in row-major order, and share no memory with the module, the inputs or each other. */
HLOREF_API hloref_error *hloref_function_run(const hloref_function *function,
                                             hloref_context *context, hloref_tensor *const inputs[],
                                             size_t input_count, hloref_tensor *out_results[]);
/* The same, but it may overwrite each input whose flag in `donated` is set, even if it fails, and
 * a result may take that input's place in memory. The caller still frees the input. Memory that was
 * wrapped must be writable, and must outlive the results. */
HLOREF_API hloref_error *hloref_function_run_donating(const hloref_function *function,
                                                      hloref_context *context,
                                                      hloref_tensor *const inputs[],
                                                      const bool donated[], size_t input_count,
                                                      hloref_tensor *out_results[]);
/* Runs the function `runs` times, and writes the time of each op with its line, slowest first. */
HLOREF_API hloref_error *hloref_function_profile(const hloref_function *function,
                                                 hloref_context *context,
                                                 hloref_tensor *const inputs[], size_t input_count,
                                                 int runs, FILE *stream);

/* Inference and rewrites */

/* Broadcasts any number of shapes, aligned at their last dimensions. One of unknown rank gives the
 * result an unknown rank, but the others must still be compatible. */
HLOREF_API hloref_error *hloref_broadcast_shapes(const hloref_shape shapes[], size_t count,
                                                 hloref_shape *out_shape);

/* How a module will be called. A NULL pointer to one is the same as all zeros. */
typedef struct {
    const char *function;           /* as for hloref_module_find_function */
    const char *const *input_types; /* as in MLIR: one for each argument in the text, or none */
    size_t input_type_count;
} hloref_entry;

/* Bits. The rewrites run in this order. */
enum {
    HLOREF_REFINE = 1 << 0, /* input types imply it */
    HLOREF_EXPAND_BROADCASTS = 1 << 1,
    HLOREF_FOLD = 1 << 2,
    HLOREF_REIFY_SHAPES = 1 << 3,
    HLOREF_LOWER_SHAPES = 1 << 4,
};

/* Makes a new module, whose results have the same bits. */
HLOREF_API hloref_error *hloref_module_rewrite(const hloref_module *module,
                                               const hloref_entry *entry, unsigned rewrites,
                                               hloref_module **out_module);
/* These two write nothing if they fail, and leave write errors for the caller to find. The first
 * writes "LINE<TAB>TYPE" for each result of an op, with the most precise type that is provable. */
HLOREF_API hloref_error *hloref_module_infer(const hloref_module *module, const hloref_entry *entry,
                                             FILE *stream);
/* Writes the module in today's spelling. */
HLOREF_API hloref_error *hloref_module_print(const hloref_module *module, FILE *stream);
/* Writes the text that the module was read from, which its lines refer to. For a binary file that
 * is the printed module. */
HLOREF_API hloref_error *hloref_module_print_source(const hloref_module *module, FILE *stream);
/* Writes a portable artifact for a version of StableHLO, such as "1.8.0". What that version lacks
 * is HLOREF_UNSUPPORTED, and nothing is written then. */
HLOREF_API hloref_error *hloref_module_write_portable(const hloref_module *module,
                                                      const char *version, FILE *stream);
/* For a jax.export, writes the pytrees of @main as JSON: see docs/c-api.md. For others, nothing.
 */
HLOREF_API hloref_error *hloref_module_print_pytrees(const hloref_module *module, FILE *stream);

/* Tensors */

/* Wraps the caller's memory, which must outlive the tensor and is never written. `element_type`
 * is spelled as in MLIR. `strides` counts elements, and is NULL for row-major order.
 * An element narrower than a byte takes one, and a tf32 the high bits of four. The bits that are
 * left over must be 0, and `data` must be aligned for the type. */
HLOREF_API hloref_error *hloref_tensor_wrap(const char *element_type, int rank, const int64_t *dims,
                                            const int64_t *strides, const void *data,
                                            hloref_tensor **out_tensor);
/* Copies an input that many runs will use, such as a matrix of weights. The copy is never written,
 * and products keep their packed forms of it until it is freed, within "max-packed". Keeping a kept
 * tensor gives another handle on it, without a copy. */
HLOREF_API hloref_error *hloref_tensor_keep(const hloref_tensor *tensor, hloref_tensor **out_kept);
/* Reads one argument of `function` from a .npy path (with or without a leading @), an MLIR
 * literal such as "dense<[1, 2]> : tensor<2xi32>", or IREE's "2xi32=1,2". */
HLOREF_API hloref_error *hloref_tensor_read_argument(const hloref_function *function, size_t index,
                                                     const char *source, hloref_context *context,
                                                     hloref_tensor **out_tensor);
/* Reads arguments from such sources, from archives (.npz, .safetensors, index.json, each maybe with
 * ":PREFIX*" to take only what the function needs), and from NAME=VALUE with any of those. They
 * bind as in hloref_function_bind. `out_tensors` needs room for all the arguments. `out_count`
 * counts them up to the last that was read; one before that without an input is NULL. */
HLOREF_API hloref_error *hloref_tensor_read_arguments(const hloref_function *function,
                                                      const char *const sources[],
                                                      size_t source_count, hloref_context *context,
                                                      hloref_tensor *out_tensors[],
                                                      size_t *out_count);

HLOREF_API const char *hloref_tensor_element_type(const hloref_tensor *tensor);
HLOREF_API int hloref_tensor_rank(const hloref_tensor *tensor);
HLOREF_API const int64_t *hloref_tensor_dims(const hloref_tensor *tensor);
HLOREF_API const int64_t *hloref_tensor_strides(const hloref_tensor *tensor);
HLOREF_API const void *hloref_tensor_data(const hloref_tensor *tensor);

/* These two leave write errors for the caller to find with ferror or fclose. */
HLOREF_API void hloref_tensor_write_npy(const hloref_tensor *tensor, FILE *stream);
/* Writes "dense<...> : tensor<...>", which reads back to the same bits. */
HLOREF_API void hloref_tensor_print(const hloref_tensor *tensor, FILE *stream);
HLOREF_API void hloref_tensor_free(hloref_tensor *tensor);

/* Case directories */

/* Runs model.mlir on arg0.npy, ..., and fails with HLOREF_CHECK_FAILED unless the results are
 * within tolerance.json of expected0.npy, ... */
HLOREF_API hloref_error *hloref_case_check(const char *folder, hloref_context *context);

/* Writes the supported ops, with their element types and accuracy, as a Markdown table. */
HLOREF_API void hloref_print_ops(FILE *stream);

#ifdef __cplusplus
}
#endif

#endif
