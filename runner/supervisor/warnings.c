#include "runner/supervisor/warnings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* It says so, or starts as PyTorch's and XLA's logs mark one: "W0412 " or "[W412 ". */
static bool is_warning(const char *line) {
    const char *mark = line + (line[0] == '[');
    size_t digits = mark[0] == 'W' ? strspn(mark + 1, "0123456789") : 0;
    /* Python follows a warning with the indented line of source that raised it. */
    return (strcasestr(line, "warning") != NULL && !text_starts_with(line, "  ")) ||
           (digits >= 3 && mark[1 + digits] == ' ');
}

static uint64_t digest_without_digits(const char *line) {
    char *kept = text_copy(line);
    char *end = kept;
    for (const char *at = line; *at != '\0'; at++) {
        *end = *at;
        end += !isdigit((unsigned char)*at);
    }
    *end = '\0';
    uint64_t digest = digest_text(0, kept);
    free(kept);
    return digest;
}

static void add_if_new(warning_set *found, const char *line) {
    uint64_t digest = digest_without_digits(line);
    for (size_t i = 0; i < found->count; i++) {
        if (found->seen[i] == digest) {
            return;
        }
    }
    found->seen[found->count++] = digest;
    text_add(&found->unshown, "%s\n",
             found->count <= WARNINGS_MAX ? line : "(further warnings are not shown)");
}

void warnings_find(warning_set *found, const char *printed) {
    while (printed[0] != '\0' && found->count <= WARNINGS_MAX) {
        size_t length = strcspn(printed, "\n");
        char *line = text_format("%.*s", (int)length, printed);
        if (is_warning(line)) {
            add_if_new(found, line);
        }
        free(line);
        printed += length + (printed[length] == '\n');
    }
}
