/* --help, made from the tables of commands and options. */
#ifndef RUNNER_CLI_HELP_H
#define RUNNER_CLI_HELP_H

#include "runner/cli/command.h"

#include <stdio.h>

void help_overview(FILE *out);
void help_command(FILE *out, const command *chosen);

#endif
