#include "cli/program_backend.h"

#include <ftw.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "hloref/process.h"

enum { DEFAULT_TIMEOUT_SECONDS = 60 };

hloref_status cli_read_backend(const cli_call *call, const char *command,
                               cli_program_backend *out_backend)
{
    *out_backend = (cli_program_backend){.program = cli_value(call, "backend"),
                                         .timeout_seconds = DEFAULT_TIMEOUT_SECONDS,
                                         .context = call->context};
    if (!out_backend->program)
        return cli_fail(HLOREF_INVALID, "expected --backend PROGRAM; see `hloref %s --help`",
                        command);
    const char *text = cli_value(call, "timeout");
    if (!text)
        return HLOREF_OK;
    char *end;
    const double seconds = out_backend->timeout_seconds = strtod(text, &end);
    if (end == text || *end || !isfinite(seconds) || seconds < 0)
        return cli_fail(HLOREF_INVALID, "--timeout takes a number, 0 or more, not %s", text);
    return seconds > 0 ? HLOREF_OK : cli_fail(HLOREF_INVALID, "--timeout must be over 0");
}

hloref_status cli_report_search(const cli_program_backend *backend, hloref_error *error)
{
    if (backend->status == HLOREF_OK)
        return cli_report(error);
    hloref_error_free(error);
    return backend->status;
}

typedef struct {
    cli_program_backend *backend;
    const hloref_request *request;
    hloref_reply *reply;
    char *case_folder, *result_folder;
    sigset_t held, usual; /* signals */
    hloref_outcome outcome;
} attempt;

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
    if (mkdir(self->result_folder, 0777) != 0)
        return cli_fail_on_file("create the folder", self->result_folder);
    CLI_TRY(cli_report(hloref_request_save(self->request, self->case_folder)));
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
