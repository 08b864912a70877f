/* Writing folders and files, with a failure as the machine's problem. */
#ifndef CORE_FILES_H
#define CORE_FILES_H

#include "core/problem.h"

#include <stdio.h>

/* Makes the folder and its parents. */
bool folder_make(const char *path, problem *why);

/* A file that takes the place of another only once it is whole. */
typedef struct whole_file {
    FILE *out;
    char *path;
    char *draft; /* NULL for a device or a pipe, which is written in place */
} whole_file;

/* End the file even if this fails. A link is followed, and permissions are kept. */
bool whole_file_begin(whole_file *file, const char *path, problem *why);

/* Puts it in place if `complete`, and otherwise leaves what was there, and `why`, as they are. */
bool whole_file_end(whole_file *file, bool complete, problem *why);

/* For a file that grows line by line. */
FILE *output_open(const char *path, const char *mode, problem *why);
bool output_close(FILE *file, const char *path, problem *why);

#endif
