#include "reports/render/escape.h"

#include "core/memory.h"

#include <stdbool.h>
#include <string.h>

/* Writes one character: from `replacements` if it is one of `special`, as \xNN if it is a control
 * character, else as it is. Returns what follows it. */
static const char *write_character(FILE *out, const char *at, const char *special,
                                   const char *const *replacements) {
    const unsigned char *bytes = (const unsigned char *)at;
    const char *listed = strchr(special, *at);
    bool high_control = bytes[0] == 0xC2 && bytes[1] >= 0x80 && bytes[1] < 0xA0;
    /* XML and YAML cannot hold the first two, and YAML takes the others for line breaks. */
    static const char *const unsafe[][2] = {{"\xef\xbf\xbe", "\\ufffe"},
                                            {"\xef\xbf\xbf", "\\uffff"},
                                            {"\xe2\x80\xa8", "\\u2028"},
                                            {"\xe2\x80\xa9", "\\u2029"}};
    for (size_t i = 0; bytes[0] >= 0xE2 && i < COUNT_OF(unsafe); i++) {
        if (strncmp(at, unsafe[i][0], 3) == 0) {
            fputs(unsafe[i][1], out);
            return at + 3;
        }
    }
    if (listed != NULL) {
        fputs(replacements[listed - special], out);
    } else if (bytes[0] < 0x20 || bytes[0] == 0x7F || high_control) {
        fprintf(out, "\\x%02x", bytes[high_control]);
    } else {
        fputc(*at, out);
    }
    return at + 1 + high_control;
}

static void write_all(FILE *out, const char *source, const char *special,
                      const char *const *replacements) {
    while (*source != '\0') {
        source = write_character(out, source, special, replacements);
    }
}

void write_yaml_text(FILE *out, const char *source) {
    fputc('"', out);
    write_all(out, source, "\"\\\n", (const char *const[]){"\\\"", "\\\\", "\\n"});
    fputc('"', out);
}

void write_tap_text(FILE *out, const char *source) {
    write_all(out, source, "#\\\n", (const char *const[]){"\\#", "\\\\", " "});
}

void write_xml_text(FILE *out, const char *source) {
    write_all(out, source, "<>&\"\n\t",
              (const char *const[]){"&lt;", "&gt;", "&amp;", "&quot;", "&#10;", "&#9;"});
}

void write_terminal_text(FILE *out, const char *indent, const char *source) {
    bool at_start = true;
    while (*source != '\0') {
        fputs(at_start ? indent : "", out);
        at_start = *source == '\n';
        source = write_character(out, source, "\n\t", (const char *const[]){"\n", "\t"});
    }
}

void write_yaml_line(FILE *out, const char *start, const char *value) {
    if (value != NULL) {
        fputs(start, out);
        write_yaml_text(out, value);
        fputc('\n', out);
    }
}
