#include "core/files.h"

#include "core/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool folder_make(const char *path, problem *why) {
    char *partial = text_format("%s/", path);
    bool made = path[0] != '\0' || problem_set(why, "--out needs a folder's name");
    for (char *slash = strchr(partial + 1, '/'); made && slash != NULL;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        made = mkdir(partial, 0777) == 0 || errno == EEXIST ||
               problem_environment(why, "cannot make the folder %s: %s", partial, strerror(errno));
        *slash = '/';
    }
    free(partial);
    return made;
}

FILE *output_open(const char *path, const char *mode, problem *why) {
    FILE *file = fopen(path, mode);
    if (file == NULL) {
        problem_environment(why, "cannot write %s: %s", path, strerror(errno));
    }
    return file;
}

bool output_close(FILE *file, const char *path, problem *why) {
    bool failed = ferror(file) != 0;
    failed = fclose(file) != 0 || failed;
    return !failed || problem_environment(why, "cannot write %s: %s", path, strerror(errno));
}

bool whole_file_begin(whole_file *file, const char *path, problem *why) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    bool in_place = exists && !S_ISREG(old.st_mode);
    char *real = in_place ? NULL : realpath(path, NULL);
    *file = (whole_file){.path = real != NULL ? real : text_copy(path)};
    file->draft = in_place ? NULL : text_format("%s.%d.part", file->path, (int)getpid());
    file->out = fopen(in_place ? path : file->draft, "we");
    if (file->out != NULL && exists && !in_place) {
        fchmod(fileno(file->out), old.st_mode & 0777);
    }
    return file->out != NULL ||
           problem_environment(why, "cannot write %s: %s", path, strerror(errno));
}

bool whole_file_end(whole_file *file, bool complete, problem *why) {
    bool written = complete && file->out != NULL && fflush(file->out) == 0 && !ferror(file->out) &&
                   (file->draft == NULL ||
                    (fsync(fileno(file->out)) == 0 && rename(file->draft, file->path) == 0));
    if (complete && file->out != NULL && !written) {
        problem_environment(why, "cannot write %s: %s", file->path, strerror(errno));
    }
    if (file->out != NULL) {
        fclose(file->out);
    }
    if (!written && file->draft != NULL) {
        unlink(file->draft);
    }
    free(file->path);
    free(file->draft);
    *file = (whole_file){0};
    return written;
}
