/* The hloref command. It uses the library through the public header only. */
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/outputs.h"

static const cli_command *const commands[] = {
    &cli_run_command,      //
    &cli_check_command,    //
    &cli_verify_command,   //
    &cli_infer_command,    //
    &cli_rewrite_command,  //
    &cli_inspect_command,  //
    &cli_bench_command,    //
    &cli_golden_command,   //
    &cli_suite_command,    //
    &cli_generate_command, //
    &cli_compare_command,  //
    &cli_diverge_command,  //
    &cli_passes_command,   //
    &cli_fuzz_command,     //
    &cli_reduce_command,   //
    &cli_ops_command,      //
    &cli_info_command,     //
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static void print_help(FILE *stream)
{
    fputs("usage: hloref COMMAND [OPERAND]... [OPTION]...\n\n"
          "The reference interpreter for CHLO, MHLO and StableHLO programs.\n\nCommands:\n",
          stream);
    for (int i = 0; i < COMMAND_COUNT; i++)
        fprintf(stream, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fputs(
        "\n`hloref COMMAND --help` lists a command's options. A FILE may be - for standard input.\n"
        "Exit codes: 0 success, 1 a check failed, 2 invalid, 3 unsupported, 4 past a limit.\n",
        stream);
}

static hloref_status dispatch(int count, char *words[])
{
    if (count < 1) {
        print_help(stderr);
        return cli_fail(HLOREF_INVALID, "expected a command");
    }
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0) {
        print_help(stdout);
        return HLOREF_OK;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("hloref %s\n", hloref_version());
        return HLOREF_OK;
    }
    for (int i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(words[0], commands[i]->name) == 0)
            return cli_invoke(commands[i], count, words);
    return cli_fail(HLOREF_INVALID, "unknown command %s; see `hloref --help`", words[0]);
}

int main(int argc, char *argv[])
{
    /* hloref's threads share out the work, so OpenBLAS, if it is ever loaded, needs none. */
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    hloref_status status = cli_outputs_start();
    if (status == HLOREF_OK)
        status = dispatch(argc - 1, argv + 1);
    if (status != HLOREF_OK && status != HLOREF_CHECK_FAILED)
        return (int)status;
    const hloref_status write_status = cli_outputs_commit();
    return (int)(write_status != HLOREF_OK ? write_status : status);
}
