#include "reports/render/grid.h"

#include "core/memory.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

/* One long cell should not push every other row off the screen. */
enum { WIDEST_COLUMN = 100 };

/* A copy with control characters, the C1 range among them, spelled out. */
static char *printable(const char *source) {
    char *valid = text_valid_utf8(source);
    text built = {0};
    for (const unsigned char *at = (const unsigned char *)valid; *at != '\0'; at++) {
        if (*at == 0xc2 && at[1] < 0xa0) {
            text_add(&built, "\\x%02x", *++at);
        } else if (*at < ' ' || *at == 0x7f) {
            text_add(&built, *at == '\n' ? "\\n" : "\\x%02x", *at);
        } else {
            text_add_bytes(&built, (const char *)at, 1);
        }
    }
    free(valid);
    return text_take(&built);
}

static size_t width_of(const char *cell) {
    size_t width = 0;
    for (const char *at = cell; *at != '\0'; at++) {
        width += (*at & 0xc0) != 0x80;
    }
    return width;
}

static void repeat(char character, size_t count, FILE *out) {
    for (size_t i = 0; i < count; i++) {
        fputc(character, out);
    }
}

/* Only a code span stops GitHub from making links and mentions. A table is split at pipes before
 * spans are read, and readers differ on a backslash before an escaped pipe, so that is parted. */
static void print_code_span(const char *line, bool in_table, FILE *out) {
    size_t fence = 1;
    for (const char *at = line; *at != '\0'; at++) {
        size_t ticks = strspn(at, "`");
        fence = ticks >= fence ? ticks + 1 : fence;
        at += ticks > 0 ? ticks - 1 : 0;
    }
    bool padded = fence > 1 || line[0] == '\0' || text_ends_with(line, "\\");
    repeat('`', fence, out);
    repeat(' ', padded, out);
    for (const char *at = line; *at != '\0'; at++) {
        if (in_table && *at == '|') {
            fputs(at > line && at[-1] == '\\' ? " \\" : "\\", out);
        }
        fputc(*at, out);
    }
    repeat(' ', padded, out);
    repeat('`', fence, out);
}

void print_literal(const char *source, markup style, FILE *out) {
    char *line = printable(source);
    if (style == MARKUP_MARKDOWN) {
        print_code_span(line, false, out);
    } else {
        fputs(line, out);
    }
    free(line);
}

void grid_column(grid *table, const char *heading, alignment side) {
    table->right_aligned = memory_grow(table->right_aligned, table->columns, sizeof(bool));
    table->right_aligned[table->columns++] = side == ALIGN_RIGHT;
    grid_cell(table, "%s", heading);
}

void grid_cell(grid *table, const char *format, ...) {
    text built = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&built, format, arguments);
    va_end(arguments);
    char *raw = text_take(&built);
    table->cells = memory_grow(table->cells, table->count, sizeof *table->cells);
    table->cells[table->count++] = printable(raw);
    free(raw);
}

/* Zero for a column with nothing under its heading. */
static size_t column_width(const grid *table, size_t column) {
    size_t widest = 0;
    for (size_t i = table->columns + column; i < table->count; i += table->columns) {
        size_t width = width_of(table->cells[i]);
        widest = width > widest ? width : widest;
    }
    size_t heading = width_of(table->cells[column]);
    widest = widest > 0 && heading > widest ? heading : widest;
    return widest < WIDEST_COLUMN ? widest : WIDEST_COLUMN;
}

static void print_text_row(const grid *table, char *const *row, const size_t *widths, FILE *out) {
    size_t owed = 0;
    for (size_t i = 0; i < table->columns; i++) {
        if (widths[i] == 0) {
            continue;
        }
        size_t width = width_of(row[i]);
        size_t slack = widths[i] > width ? widths[i] - width : 0;
        owed += 2 + (table->right_aligned[i] ? slack : 0);
        if (width > 0) {
            repeat(' ', owed, out);
            fputs(row[i], out);
            owed = 0;
        }
        owed += table->right_aligned[i] ? 0 : slack;
    }
    fputc('\n', out);
}

/* Words and figures of our own need no span; anything that might be markup gets one. */
static bool is_inert(const char *cell) {
    static const char inert[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789 +-%,.'";
    return cell[strspn(cell, inert)] == '\0' && strcasestr(cell, "www.") == NULL;
}

static void print_markdown_row(const grid *table, char *const *row, const size_t *widths,
                               FILE *out) {
    for (size_t i = 0; i < table->columns; i++) {
        if (widths[i] == 0) {
            continue;
        }
        fputs("| ", out);
        if (is_inert(row[i])) {
            fputs(row[i], out);
        } else {
            print_code_span(row[i], true, out);
        }
        fputc(' ', out);
    }
    fputs("|\n", out);
    if (row == table->cells) {
        for (size_t i = 0; i < table->columns; i++) {
            fputs(widths[i] == 0 ? "" : table->right_aligned[i] ? "|--:" : "|---", out);
        }
        fputs("|\n", out);
    }
}

void grid_print(grid *table, markup style, FILE *out) {
    size_t *widths = memory_array(table->columns, sizeof *widths);
    for (size_t i = 0; i < table->columns; i++) {
        widths[i] = column_width(table, i);
    }
    for (size_t i = 0; table->count > table->columns && i < table->count; i += table->columns) {
        (style == MARKUP_TEXT ? print_text_row : print_markdown_row)(table, table->cells + i,
                                                                     widths, out);
    }
    for (size_t i = 0; i < table->count; i++) {
        free(table->cells[i]);
    }
    free(widths);
    free(table->cells);
    free(table->right_aligned);
    *table = (grid){0};
}
