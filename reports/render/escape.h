/* Writes UTF-8 text so that the reader of each format takes it as text and nothing more. */
#ifndef REPORTS_RENDER_ESCAPE_H
#define REPORTS_RENDER_ESCAPE_H

#include <stdio.h>

/* A double-quoted scalar on one line, in the YAML that TAP's readers take too. */
void write_yaml_text(FILE *out, const char *source);

/* `start`, then that scalar and a newline; nothing if it is NULL. */
void write_yaml_line(FILE *out, const char *start, const char *value);

/* Part of a TAP line, in which no directive or new line can start. */
void write_tap_text(FILE *out, const char *source);

/* Content or an attribute's value. Control characters, which XML cannot hold, are spelled out. */
void write_xml_text(FILE *out, const char *source);

/* Keeps newlines, starting each line with `indent`, and spells out other control characters. */
void write_terminal_text(FILE *out, const char *indent, const char *source);

#endif
