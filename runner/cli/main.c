#include "reports/render/escape.h"
#include "runner/cli/help.h"
#include "runner/cli/options.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const command *find_command(const char *name, problem *why) {
    text names = {0};
    for (size_t i = 0; commands[i] != NULL; i++) {
        if (text_equal(commands[i]->name, name)) {
            free(names.data);
            return commands[i];
        }
        text_add(&names, "%s ", commands[i]->name);
    }
    text_add(&names, "--help --version");
    text_unknown(why, "command", name, names.data);
    free(names.data);
    return NULL;
}

static outcome run_command(const char *name, bool help, int count, char **arguments, problem *why) {
    const command *chosen = find_command(name, why);
    if (chosen == NULL) {
        return OUTCOME_BAD_INPUT;
    }
    invocation parsed;
    outcome code = OUTCOME_HELD;
    if (!options_parse(&parsed, chosen, count, arguments, why)) {
        code = OUTCOME_BAD_INPUT;
    } else if (help || parsed.wants_help) {
        help_command(stdout, chosen);
    } else {
        code = chosen->run(parsed.settings, parsed.operands, why);
    }
    invocation_free(&parsed);
    return code;
}

static outcome dispatch(int count, char **arguments, problem *why) {
    if (count < 2) {
        help_overview(stderr);
        return OUTCOME_BAD_INPUT;
    }
    if (text_equal(arguments[1], "--version")) {
        puts("assay " ASSAY_VERSION);
        return OUTCOME_HELD;
    }
    if (!text_has_word("--help -h help", arguments[1])) {
        return run_command(arguments[1], false, count - 2, arguments + 2, why);
    }
    if (count > 2) {
        return run_command(arguments[2], true, 0, NULL, why);
    }
    help_overview(stdout);
    return OUTCOME_HELD;
}

int main(int count, char **arguments) {
    /* A closed standard stream would give its number to a record or a worker's channel. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) != stream) {
            return OUTCOME_COULD_NOT;
        }
    }
    /* A closed pipe or a file-size limit is then a failed write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* If it were inherited as ignored, workers' exit statuses would be lost. */
    signal(SIGCHLD, SIG_DFL);
    problem why = {0};
    outcome code = dispatch(count, arguments, &why);
    if ((fflush(stdout) != 0 || ferror(stdout)) && code == OUTCOME_HELD) {
        /* A reader that has had enough, such as `head`, needs no message. */
        problem_set(&why, "cannot write to standard output: %s", strerror(errno));
        why.text[errno == EPIPE ? 0 : strlen(why.text)] = '\0';
        code = OUTCOME_COULD_NOT;
    }
    if (why.text[0] != '\0' && code != OUTCOME_HELD) {
        char *valid = text_valid_utf8(why.text);
        fputs("assay: ", stderr);
        write_terminal_text(stderr, "", valid);
        fputs(text_ends_with(valid, "\n") ? "" : "\n", stderr);
        free(valid);
    }
    return (int)code;
}
