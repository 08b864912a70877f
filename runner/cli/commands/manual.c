/* The man page is the help, set in roff, so that the two cannot differ. */
#include "runner/cli/help.h"

#include <stdlib.h>
#include <string.h>

/* Where the help starts the meaning of a term. */
enum { MEANING_COLUMN = 28 };

static void write_escaped(const char *source, size_t length) {
    fputs("\\&", stdout);
    for (size_t i = 0; i < length; i++) {
        const char *escape = source[i] == '\\'   ? "\\e"
                             : source[i] == '-'  ? "\\-"
                             : source[i] == '\'' ? "\\(aq"
                             : source[i] == '`'  ? "\\(ga"
                             : source[i] == '^'  ? "\\(ha"
                                                 : NULL;
        fputs(escape != NULL ? escape : (char[]){source[i], '\0'}, stdout);
    }
    putchar('\n');
}

/* A line of a list holds a term, indented by two, or more of its meaning, or both. */
static void write_entry(const char *line) {
    const char *meaning = line;
    if (strspn(line, " ") == 2) {
        meaning = strlen(line) > MEANING_COLUMN && line[MEANING_COLUMN - 1] == ' '
                      ? line + MEANING_COLUMN
                      : line + strlen(line);
        size_t length = (size_t)(meaning - line) - 2;
        while (line[length + 1] == ' ') {
            length--;
        }
        fputs(".TP\n.B\n", stdout);
        write_escaped(line + 2, length);
    }
    meaning += strspn(meaning, " ");
    if (*meaning != '\0') {
        write_escaped(meaning, strlen(meaning));
    }
}

static void write_help(char *help) {
    bool in_list = false;
    for (char *line = strsep(&help, "\n"); help != NULL; line = strsep(&help, "\n")) {
        if (*line == '\0') {
            puts(".PP");
            in_list = false;
        } else if (in_list) {
            write_entry(line);
        } else {
            /* Examples and columns keep their spacing. */
            bool aligned = strstr(line, "  ") != NULL;
            fputs(aligned ? ".nf\n" : "", stdout);
            write_escaped(line, strlen(line));
            fputs(aligned ? ".fi\n" : "", stdout);
            in_list = text_ends_with(line, ":") && strchr(line, ' ') == NULL;
        }
    }
}

/* Of one command, or with NULL the overview. */
static bool write_section(const command *chosen) {
    char *help = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&help, &length);
    if (out == NULL) {
        return false;
    }
    if (chosen != NULL) {
        printf(".SH \"assay %s\"\n", chosen->name);
        help_command(out, chosen);
    } else {
        puts(".SH DESCRIPTION");
        help_overview(out);
    }
    bool written = fclose(out) == 0;
    if (written) {
        write_help(help);
    }
    free(help);
    return written;
}

static outcome write_manual(const void *settings, word_list operands, problem *why) {
    (void)settings;
    if (operands.count > 0) {
        problem_set(why,
                    "manual takes no arguments; for one command, write `assay COMMAND --help`");
        return OUTCOME_BAD_INPUT;
    }
    puts(".TH ASSAY 1 \"\" \"assay " ASSAY_VERSION "\"\n.nh\n.ad l\n"
         ".SH NAME\nassay \\- conformance and benchmark harness for GPU libraries");
    bool written = write_section(NULL);
    for (size_t i = 0; written && commands[i] != NULL; i++) {
        written = write_section(commands[i]);
    }
    puts(".SH \"SEE ALSO\"\nThe pages and examples in share/doc/assay, under the installation's "
         "prefix.");
    if (!written) {
        problem_environment(why, "out of memory");
    }
    return written ? OUTCOME_HELD : OUTCOME_COULD_NOT;
}

const command command_manual = {
    .name = "manual",
    .summary = "Print the man page",
    .details = "  assay manual | man -l -",
    .run = write_manual,
};
