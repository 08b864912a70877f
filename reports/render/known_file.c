#include "reports/render/known_file.h"

#include "core/fields.h"
#include "core/text.h"
#include "reports/record/record.h"
#include "reports/render/escape.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Two digits, rounded up, and never the figure itself less a rounding error. */
static void write_ceiling(FILE *out, const char *name, double seen, double most) {
    double step = pow(10, floor(log10(seen)) - 1);
    double ceiling = isnormal(step) ? (floor(seen / step + 1e-9) + 1) * step : seen;
    fprintf(out, "    %s: %.*g\n", name, isnormal(step) ? 3 : 17, fmin(ceiling, most));
}

static void write_row(FILE *out, const json_t *target, const case_result *result,
                      const finding *found) {
    const char *version = field_text_or(target, "version", "");
    write_yaml_line(out, "  - id: ", result->id);
    write_yaml_line(out, "    kind: ", found->kind);
    if (isalnum((unsigned char)version[0]) && strpbrk(version, " ,") == NULL &&
        strlen(version) < 100) {
        write_yaml_line(out, "    version: ", version);
    }
    if (found->unit != NULL) {
        write_ceiling(out, "max_error", fabs(found->error), INFINITY);
    }
    write_ceiling(out, "max_share", found->share, 1);
    write_yaml_line(out, "    witness: ", result->id);
    write_yaml_line(out, "    reason: ", result->known != NULL ? result->known : found->message);
}

void known_file_write(FILE *out, const json_t *header, const case_result *results, size_t count) {
    fprintf(out, "version: %d\nfindings:\n", KNOWN_FILE_VERSION);
    for (const case_result *result = results; result < results + count; result++) {
        for (size_t j = 0; j < result->finding_count; j++) {
            const finding *found = &result->findings[j];
            if (!text_equal(found->kind, KIND_STALE_KNOWN_FINDING)) {
                write_row(out, record_target_of(header, result), result, found);
            }
        }
    }
}
