#include "cli/outputs.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU};

static hloref_outputs *outputs;

static sigset_t hold_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

static void end_by_signal(int number)
{
    hloref_outputs_discard(outputs); /* NOLINT(bugprone-signal-handler): it is made for this */
    signal(number, SIG_DFL);
    raise(number);
}

static void end_by_exit(void)
{
    hold_signals();
    hloref_outputs_free(outputs);
}

hloref_status cli_outputs_start(void)
{
    CLI_TRY(cli_report(hloref_outputs_create(&outputs)));
    /* A file size limit then fails the write, as a full disk does. */
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < sizeof ending_signals / sizeof *ending_signals; i++)
        if (signal(ending_signals[i], end_by_signal) == SIG_IGN)
            signal(ending_signals[i], SIG_IGN);
    atexit(end_by_exit);
    return HLOREF_OK;
}

hloref_outputs *cli_outputs(void)
{
    return outputs;
}

/* A path may follow "NAME=" or "@". To protect too much does no harm. */
hloref_status cli_protect(const char *word)
{
    if (strcmp(word, "-") == 0)
        word = "/dev/stdin";
    for (const char *mark; (mark = strpbrk(word, "=@")); word = mark + 1)
        CLI_TRY(cli_report(hloref_outputs_protect(outputs, word)));
    return cli_report(hloref_outputs_protect(outputs, word));
}

hloref_status cli_outputs_commit(void)
{
    if (fflush(stdout) != 0)
        return cli_fail_on_file("write", "standard output");
    if (ferror(stdout))
        return cli_fail(HLOREF_INVALID, "cannot write standard output");
    const sigset_t signals = hold_signals();
    hloref_error *error = hloref_outputs_commit(outputs);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    return cli_report(error);
}

hloref_status cli_load_case(const char *folder, hloref_context *context, hloref_case **out_case)
{
    CLI_TRY(cli_report(hloref_case_load(folder, true, context, out_case)));
    for (size_t i = 0; i < hloref_case_file_count(*out_case); i++) {
        char *path = cli_format("%s/%s", folder, hloref_case_file_name(*out_case, i));
        const hloref_status status = cli_protect(path);
        free(path);
        CLI_TRY(status);
    }
    return HLOREF_OK;
}
