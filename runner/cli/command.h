/* A command of the executable. Each is a file of runner/cli/commands/ that defines
 * `const command command_FILE`; the build lists the files. */
#ifndef RUNNER_CLI_COMMAND_H
#define RUNNER_CLI_COMMAND_H

#include "core/text.h"

/* The comment gives the type of the member that the option sets. */
typedef enum option_type {
    OPTION_FLAG,     /* bool */
    OPTION_TEXT,     /* const char *; one of `choices`, if there are any */
    OPTION_LIST,     /* word_list: the option repeats */
    OPTION_UNSIGNED, /* uint64_t */
    OPTION_POSITIVE  /* double, finite and above zero */
} option_type;

/* Describes an option once, for the parser and for --help. */
typedef struct option {
    const char *name; /* without the dashes */
    option_type type;
    size_t offset;           /* of its member in the command's settings */
    const char *placeholder; /* "DIR" */
    const char *fallback;    /* parsed as if given, and shown in the help */
    const char *choices;     /* space-separated */
    const char *help;
} option;

enum { COMMAND_OPTION_GROUPS = 4 };

typedef struct command {
    const char *name;
    const char *operands;                         /* "[SUITE...]" */
    const char *summary;                          /* one line */
    const char *details;                          /* optional paragraphs and examples for --help */
    const option *options[COMMAND_OPTION_GROUPS]; /* groups, each ending in {0} */
    size_t settings_size;

    /* `settings` starts zeroed and then holds the options. An operand may start with a dash if it
     * is a number. If the command leaves a message in `why`, main prints it. */
    outcome (*run)(const void *settings, word_list operands, problem *why);
} command;

/* Ends in NULL. */
extern const command *const commands[];

#endif
