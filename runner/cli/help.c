#include "runner/cli/help.h"

#include "runner/cli/options.h"
#include "runner/home.h"
#include "suites/case.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 96, TERM_WIDTH = 28 };

/* Writes a term, and beside it its meaning, wrapped. */
static void write_entry(FILE *out, const char *term, const char *meaning) {
    int column = fprintf(out, "  %s", term);
    for (const char *word = meaning; *word != '\0'; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        if (word == meaning ? column >= TERM_WIDTH : column + 1 + length > WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s%.*s", column < TERM_WIDTH ? TERM_WIDTH - column : 1, "", length,
                          word);
        word += length;
    }
    fputc('\n', out);
}

void help_overview(FILE *out) {
    fputs("assay checks GPU libraries against MPFR references, and times them.\n\n"
          "Usage: assay COMMAND [OPTION...]\n\nCommands:\n",
          out);
    for (size_t i = 0; commands[i] != NULL; i++) {
        write_entry(out, commands[i]->name, commands[i]->summary);
    }
    fputs("\nSuites:\n", out);
    for (size_t i = 0; families[i] != NULL; i++) {
        write_entry(out, families[i]->name, families[i]->summary);
    }
    char *tables = home_names("tables/*/*.yaml");
    write_entry(out, "a bundled table", tables);
    free(tables);
    write_entry(out, "a path", "a YAML table of your own");
    fputs("\nExit codes: 0 all held, 1 findings, 2 bad usage or input, 3 could not do the job.\n"
          "`assay COMMAND --help` gives a command's options, and `assay --version` the version.\n",
          out);
}

static void write_option(FILE *out, const option *described) {
    text term = {0};
    text meaning = {0};
    text_add(&term, "--%s", described->name);
    if (described->type != OPTION_FLAG) {
        text_add(&term, " %s", described->placeholder != NULL ? described->placeholder : "WORD");
    }
    text_add(&meaning, "%s", described->help);
    for (const char *at = described->choices; at != NULL && *at != '\0'; at += strspn(at, " ")) {
        text_add(&meaning, "%s%.*s", at == described->choices ? ": " : ", ", (int)strcspn(at, " "),
                 at);
        at += strcspn(at, " ");
    }
    if (described->fallback != NULL) {
        text_add(&meaning, " (default %s)", described->fallback);
    }
    text_add(&meaning, "%s", described->type == OPTION_LIST ? " (repeats)" : "");
    write_entry(out, term.data, meaning.data);
    free(term.data);
    free(meaning.data);
}

void help_command(FILE *out, const command *chosen) {
    fprintf(out, "Usage: assay %s %s [OPTION...]\n\n%s\n\nOptions:\n", chosen->name,
            chosen->operands != NULL ? chosen->operands : "", chosen->summary);
    for (size_t i = 0; command_option(chosen, i) != NULL; i++) {
        write_option(out, command_option(chosen, i));
    }
    write_entry(out, "--help", "show this");
    if (chosen->details != NULL) {
        fprintf(out, "\n%s%s", chosen->details, text_ends_with(chosen->details, "\n") ? "" : "\n");
    }
}
