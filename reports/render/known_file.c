#include "reports/render/known_file.h"

#include "core/fields.h"
#include "core/text.h"
#include "reports/record/record.h"
#include "reports/render/escape.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static void write_text(FILE *out, const char *start, const char *value) {
    fputs(start, out);
    write_yaml_text(out, value);
    fputc('\n', out);
}

/* Two digits, rounded up, and never the figure itself less a rounding error. */
static void write_ceiling(FILE *out, const char *name, double seen, double most) {
    double step = pow(10, floor(log10(seen)) - 1);
    double ceiling = isnormal(step) ? (floor(seen / step + 1e-9) + 1) * step : seen;
    fprintf(out, "    %s: %.*g\n", name, isnormal(step) ? 3 : 17, fmin(ceiling, most));
}

static void write_row(FILE *out, const json_t *target, const json_t *result, const json_t *found) {
    const char *version = field_text_or(target, "version", "");
    write_text(out, "  - id: ", field_text(result, "id"));
    write_text(out, "    kind: ", field_text(found, "kind"));
    if (isalnum((unsigned char)version[0]) && strpbrk(version, " ,") == NULL &&
        strlen(version) < 100) {
        write_text(out, "    version: ", version);
    }
    if (json_object_get(found, "error") != NULL) {
        write_ceiling(out, "max_error", fabs(field_number(found, "error")), INFINITY);
    }
    write_ceiling(out, "max_share", field_number(found, "share"), 1);
    write_text(out, "    witness: ", field_text(result, "id"));
    write_text(out, "    reason: ", field_text_or(result, "known", field_text(found, "message")));
}

void known_file_write(FILE *out, const json_t *header, const json_t *failures) {
    fprintf(out, "version: %d\nfindings:\n", KNOWN_FILE_VERSION);
    for (size_t i = 0; i < json_array_size(failures); i++) {
        const json_t *result = json_array_get(failures, i);
        const json_t *findings = json_object_get(result, "findings");
        for (size_t j = 0; j < json_array_size(findings); j++) {
            const json_t *found = json_array_get(findings, j);
            if (!text_equal(field_text(found, "kind"), KIND_STALE_KNOWN_FINDING)) {
                write_row(out, record_target_of(header, result), result, found);
            }
        }
    }
}
