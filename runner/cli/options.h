/* Reads a command's arguments by its tables of options. */
#ifndef RUNNER_CLI_OPTIONS_H
#define RUNNER_CLI_OPTIONS_H

#include "runner/cli/command.h"

typedef struct invocation {
    const command *chosen;
    void *settings;
    word_list operands;
    bool wants_help;
} invocation;

/* Options and operands may come in any order; `--` ends the options. Free the invocation even if
 * this fails. */
bool options_parse(invocation *parsed, const command *chosen, int count, char **arguments,
                   problem *why);
void invocation_free(invocation *parsed);

/* The command's `index`th option, over all its groups, or NULL past the last. */
const option *command_option(const command *chosen, size_t index);

#endif
