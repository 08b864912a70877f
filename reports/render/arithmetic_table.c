#include "reports/render/arithmetic_table.h"

#include "core/fields.h"
#include "core/text.h"
#include "core/traits.h"
#include "reports/record/record.h"
#include "reports/render/grid.h"

#include <stdlib.h>
#include <string.h>

/* `columns` has the notes of each dtype. */
static void print_table(const char *title, json_t *columns, FILE *out) {
    grid table = {0};
    const char *type = NULL;
    json_t *notes = NULL;
    grid_column(&table, title, ALIGN_LEFT);
    json_object_foreach(columns, type, notes) {
        grid_column(&table, type, ALIGN_LEFT);
    }
    for (const arithmetic_trait *trait = arithmetic_traits; trait < arithmetic_traits + TRAIT_COUNT;
         trait++) {
        bool applies = false;
        json_object_foreach(columns, type, notes) {
            applies = applies || field_text(notes, trait->note) != NULL;
        }
        if (applies) {
            grid_cell(&table, "%s", trait->heading);
            json_object_foreach(columns, type, notes) {
                grid_cell(&table, "%s", field_text_or(notes, trait->note, "-"));
            }
        }
    }
    grid_print(&table, MARKUP_TEXT, out);
    fputc('\n', out);
}

char *arithmetic_tables(const json_t *header, const case_result *results, size_t count) {
    json_t *tables = json_object();
    for (size_t i = 0; i < count; i++) {
        const case_result *result = &results[i];
        const char *type = strrchr(result->id, '/');
        if (type == NULL ||
            field_text(result->notes, arithmetic_traits[TRAIT_OUTPUT].note) == NULL) {
            continue;
        }
        char *stem = text_format("%.*s", (int)(type - result->id), result->id);
        char *title = result_title(stem, result, record_spans_devices(header));
        if (json_object_get(tables, title) == NULL) {
            json_object_set_new(tables, title, json_object());
        }
        json_object_set(json_object_get(tables, title), type + 1, result->notes);
        free(title);
        free(stem);
    }
    char *printed = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&printed, &size);
    const char *title = NULL;
    json_t *columns = NULL;
    json_object_foreach(tables, title, columns) {
        print_table(title, columns, out != NULL ? out : stderr);
    }
    json_decref(tables);
    return out != NULL && fclose(out) == 0 ? printed : text_copy("");
}
