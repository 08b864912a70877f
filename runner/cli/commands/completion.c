/* Bash completion, made from the tables of commands and options. */
#include "runner/cli/options.h"
#include "runner/home.h"
#include "suites/case.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Bash parts `--tier=smoke` at the sign. Where no word matches, it offers files. */
static const char opening[] = "_assay() {\n"
                              "    local word=$2 before=$3 options='' words=''\n"
                              "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
                              "    [[ $word == = ]] && word=\n"
                              "    local command=${COMP_WORDS[1]}\n"
                              "    ((COMP_CWORD == 1)) && command=help\n"
                              "    case $command in";

static const char closing[] = "    esac\n"
                              "    [[ $word == -* ]] && words=$options\n"
                              "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
                              "}\n"
                              "complete -o default -F _assay assay";

static void write_operands(const command *chosen, const char *targets) {
    const char *operands = chosen->operands != NULL ? chosen->operands : "";
    if (strstr(operands, "SUITE") != NULL) {
        for (size_t i = 0; families[i] != NULL; i++) {
            printf("%s ", families[i]->name);
        }
        char *tables = home_names("tables/*/*.yaml");
        fputs(tables, stdout);
        free(tables);
    } else if (strstr(operands, "TARGET") != NULL) {
        fputs(targets, stdout);
    } else {
        /* Lower case spells out the choices, as in "add|check". */
        for (size_t i = 0; i < strspn(operands, "abcdefghijklmnopqrstuvwxyz|"); i++) {
            putchar(operands[i] == '|' ? ' ' : operands[i]);
        }
    }
}

static void write_command(const command *chosen, const char *targets) {
    printf("    %s)\n        options='--help", chosen->name);
    for (size_t i = 0; command_option(chosen, i) != NULL; i++) {
        printf(" --%s", command_option(chosen, i)->name);
    }
    puts("'\n        case $before in");
    for (size_t i = 0; command_option(chosen, i) != NULL; i++) {
        const option *described = command_option(chosen, i);
        const char *words = text_equal(described->name, "target") ? targets : described->choices;
        if (described->type != OPTION_FLAG) {
            printf("        --%s) words='%s' ;;\n", described->name, words != NULL ? words : "");
        }
    }
    fputs("        *) words='", stdout);
    write_operands(chosen, targets);
    puts("' ;;\n        esac ;;");
}

static outcome write_completion(const void *settings, word_list operands, problem *why) {
    (void)settings;
    if (operands.count > 1 || (operands.count == 1 && !text_equal(operands.words[0], "bash"))) {
        problem_set(why, "there is completion for bash alone; write `assay completion`");
        return OUTCOME_BAD_INPUT;
    }
    char *targets = home_names("targets/*.*");
    puts(opening);
    fputs("    help) options='--help --version' words='", stdout);
    for (size_t i = 0; commands[i] != NULL; i++) {
        printf("%s ", commands[i]->name);
    }
    puts("' ;;");
    for (size_t i = 0; commands[i] != NULL; i++) {
        write_command(commands[i], targets);
    }
    puts(closing);
    free(targets);
    return OUTCOME_HELD;
}

const command command_completion = {
    .name = "completion",
    .operands = "[bash]",
    .summary = "Print the script that completes assay's arguments in bash",
    .details = "  source <(assay completion)",
    .run = write_completion,
};
