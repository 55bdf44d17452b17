#include "cli/program_backend.h"

#include <ftw.h>
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/outputs.h"
#include "hloref/process.h"

typedef struct {
    cli_program_backend *backend;
    const hloref_request *request;
    hloref_reply *reply;
    char *case_folder, *result_folder;
    sigset_t held, usual; /* signals */
    hloref_outcome outcome;
} attempt;

static hloref_status write_file(const char *folder, const char *name, const char *text,
                                const hloref_tensor *tensor)
{
    char *path = cli_format("%s/%s", folder, name);
    FILE *stream = fopen(path, "wbe");
    if (stream && tensor)
        hloref_tensor_write_npy(tensor, stream);
    else if (stream)
        fputs(text, stream);
    const hloref_status status =
        stream ? cli_output_close(path, stream) : cli_fail_on_file("write", path);
    free(path);
    return status;
}

static json_t *list_types(const hloref_function *function,
                          const char *(*type_of)(const hloref_function *, size_t))
{
    json_t *types = json_array();
    for (size_t i = 0; types && type_of(function, i); i++) {
        if (json_array_append_new(types, json_string(type_of(function, i))) != 0) {
            json_decref(types);
            types = NULL;
        }
    }
    return types;
}

static hloref_status write_manifest(const char *folder, const hloref_function *function)
{
    json_t *manifest = json_pack("{si so so}", "format_version", 1, "argument_types",
                                 list_types(function, hloref_function_argument_type),
                                 "result_types", list_types(function, hloref_function_result_type));
    char *text = json_dumps(manifest, JSON_INDENT(2));
    json_decref(manifest);
    const hloref_status status = text ? write_file(folder, "manifest.json", text, NULL)
                                      : cli_fail(HLOREF_LIMIT, "out of memory");
    free(text);
    return status;
}

static hloref_status write_case(const attempt *self)
{
    const hloref_request *request = self->request;
    if (mkdir(self->case_folder, 0777) != 0 || mkdir(self->result_folder, 0777) != 0)
        return cli_fail_on_file("create the folder", self->case_folder);
    CLI_TRY(write_file(self->case_folder, "model.mlir", request->program, NULL));
    for (size_t i = 0; i < hloref_function_argument_count(request->function); i++) {
        char name[40];
        snprintf(name, sizeof name, "arg%zu.npy", i);
        CLI_TRY(write_file(self->case_folder, name, NULL, request->inputs[i]));
    }
    return write_manifest(self->case_folder, request->function);
}

static hloref_outcome read_results(const attempt *self)
{
    const hloref_function *function = self->request->function;
    for (size_t i = 0; i < hloref_function_result_count(function); i++) {
        char *path = cli_format("%s/result%zu.npy", self->result_folder, i);
        hloref_error *error = hloref_tensor_read_result(function, i, path, self->backend->context,
                                                        &self->reply->results[i]);
        free(path);
        if (!error)
            continue;
        if (hloref_error_status(error) == HLOREF_LIMIT) {
            self->backend->status = cli_report(error);
            return HLOREF_BACKEND_CANCELLED;
        }
        /* The folder is about to go, so its name would only confuse. */
        const char *message = hloref_error_message(error);
        const char *folder = strstr(message, self->result_folder);
        snprintf(self->reply->message, sizeof self->reply->message, "%.*s%s",
                 folder ? (int)(folder - message) : 0, message,
                 folder ? folder + strlen(self->result_folder) + 1 : message);
        hloref_error_free(error);
        return HLOREF_BACKEND_MALFORMED;
    }
    return HLOREF_BACKEND_RAN;
}

/* The signal stays pending until the folder is gone. */
static bool is_signal_pending(void *held)
{
    sigset_t pending;
    sigpending(&pending);
    sigandset(&pending, &pending, held);
    return !sigisemptyset(&pending);
}

static hloref_status run_program(attempt *self)
{
    const char *const words[] = {self->backend->program, self->case_folder, self->result_folder,
                                 NULL};
    hloref_process *process;
    CLI_TRY(write_case(self));
    CLI_TRY(cli_report(hloref_process_start(words, false, &process)));
    self->outcome = hloref_process_await(process, self->backend->timeout_seconds, is_signal_pending,
                                         &self->held, self->reply);
    hloref_process_free(process);
    if (self->outcome == HLOREF_BACKEND_RAN)
        self->outcome = read_results(self);
    return HLOREF_OK;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static hloref_status run_in_folder(attempt *self, char *folder)
{
    if (!mkdtemp(folder))
        return cli_fail_on_file("create the folder", folder);
    self->case_folder = cli_format("%s/case", folder);
    self->result_folder = cli_format("%s/results", folder);
    const hloref_status status = run_program(self);
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    free(self->case_folder);
    free(self->result_folder);
    return status;
}

/* The child's own process group gets no Ctrl-C, so this process must pass that on. */
static void hold_signals(attempt *self)
{
    static const int ending[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&self->held);
    for (size_t i = 0; i < sizeof ending / sizeof *ending; i++) {
        struct sigaction action;
        if (sigaction(ending[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&self->held, ending[i]);
    }
    pthread_sigmask(SIG_BLOCK, &self->held, &self->usual);
}

hloref_outcome cli_ask_program(void *data, const hloref_request *request, hloref_reply *reply)
{
    attempt self = {
        .backend = data, .request = request, .reply = reply, .outcome = HLOREF_BACKEND_CANCELLED};
    const char *temporary = getenv("TMPDIR");
    char *folder = cli_format("%s/hloref-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    hold_signals(&self);
    const hloref_status status = run_in_folder(&self, folder);
    free(folder);
    pthread_sigmask(SIG_SETMASK, &self.usual, NULL);
    if (status != HLOREF_OK)
        self.backend->status = status;
    return self.outcome;
}
