#include "reports/gates/history/database.h"

#include "core/memory.h"
#include "core/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x41535359 /* "ASSY" */, SCHEMA_VERSION = 1, PATIENCE_MS = 300000 };

/* The default rollback journal keeps everything in one file between commands, as a CI cache needs.
 */
static const char schema[] =
    "CREATE TABLE runs (id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE,"
    "  label TEXT NOT NULL, of_commit INTEGER NOT NULL, started TEXT NOT NULL);"
    "CREATE TABLE series (id INTEGER PRIMARY KEY, model TEXT NOT NULL, name TEXT NOT NULL,"
    "  warm INTEGER NOT NULL, on_host INTEGER NOT NULL, baseline INTEGER REFERENCES runs,"
    "  note TEXT, UNIQUE (model, name, warm));"
    "CREATE TABLE points (series INTEGER NOT NULL REFERENCES series,"
    "  run INTEGER NOT NULL REFERENCES runs, seconds REAL NOT NULL CHECK (seconds > 0),"
    "  spread REAL, processes INTEGER NOT NULL CHECK (processes > 0), control REAL,"
    "  disturbed INTEGER NOT NULL, held INTEGER NOT NULL, driver TEXT,"
    "  PRIMARY KEY (series, run)) WITHOUT ROWID;";

/* An earlier assay neither makes nor minds these tables, so they need no new version. */
static const char *const later_tables[] = {
    "metrics (series INTEGER NOT NULL, run INTEGER NOT NULL, name TEXT NOT NULL, value REAL,"
    "  PRIMARY KEY (series, run, name)) WITHOUT ROWID",
    "gaps (series INTEGER NOT NULL, run INTEGER NOT NULL, reason TEXT NOT NULL,"
    "  PRIMARY KEY (series, run)) WITHOUT ROWID"};

static void check(database *file, int code) {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE || file->failed) {
        return;
    }
    file->failed = true;
    const char *cause = sqlite3_errmsg(file->handle);
    if (code == SQLITE_NOTADB || code == SQLITE_CORRUPT || code == SQLITE_ERROR) {
        problem_set(file->why, "%s: not an assay history, or a damaged one: %s", file->path, cause);
    } else {
        problem_environment(file->why, "%s: %s", file->path, cause);
    }
}

void database_execute(database *file, const char *sql) {
    if (!file->failed) {
        check(file, sqlite3_exec(file->handle, sql, NULL, NULL, NULL));
    }
}

static sqlite3_int64 ask(database *file, const char *sql) {
    return database_integer(file, database_prepare(file, sql));
}

static void check_schema(database *file, database_use use) {
    sqlite3_int64 application = ask(file, "PRAGMA application_id");
    sqlite3_int64 version = ask(file, "PRAGMA user_version");
    bool empty = application == 0 && ask(file, "SELECT count(*) FROM sqlite_master") == 0;
    if (file->failed) {
        return;
    }
    if (empty && use == DATABASE_CREATE) {
        char *sql = text_format("%s PRAGMA application_id = %d; PRAGMA user_version = %d", schema,
                                APPLICATION_ID, SCHEMA_VERSION);
        database_execute(file, sql);
        free(sql);
    } else if (application != APPLICATION_ID) {
        file->failed = !problem_set(file->why, "%s: %s", file->path,
                                    empty ? "the history is empty; `assay history add` starts one"
                                          : "not an assay history, but some other SQLite file");
    } else if (version > SCHEMA_VERSION) {
        file->failed = !problem_set(file->why,
                                    "%s: the history has schema version %lld and this assay reads "
                                    "up to %d; use a newer assay",
                                    file->path, version, SCHEMA_VERSION);
    }
}

database database_begin(const char *path, database_use use, problem *why) {
    database file = {.path = path, .why = why};
    if (use != DATABASE_CREATE && access(path, R_OK) != 0) {
        file.failed = !problem_set(why, "%s: %s; `assay history add` starts a history", path,
                                   strerror(errno));
        return file;
    }
    /* SQLite gives "", ":memory:" and "file:..." meanings of their own. Even a reader opens for
     * writing where it may, to undo what a killed writer left. */
    char *plain = text_format("%s%s", path[0] == '/' ? "" : "./", path);
    int flags = SQLITE_OPEN_READWRITE | (use == DATABASE_CREATE ? SQLITE_OPEN_CREATE : 0);
    check(&file, sqlite3_open_v2(plain, &file.handle, flags, NULL));
    free(plain);
    if (!file.failed) {
        sqlite3_busy_timeout(file.handle, PATIENCE_MS);
    }
    database_execute(&file, use == DATABASE_READ ? "BEGIN" : "BEGIN IMMEDIATE");
    check_schema(&file, use);
    for (size_t i = 0; i < COUNT_OF(later_tables); i++) {
        const char *table = later_tables[i];
        char *present = text_format("SELECT count(*) FROM sqlite_master WHERE name = '%.*s'",
                                    (int)strcspn(table, " "), table);
        char *create = text_format("CREATE %s TABLE %s", use == DATABASE_READ ? "TEMP" : "", table);
        if (ask(&file, present) == 0) {
            database_execute(&file, create);
        }
        free(create);
        free(present);
    }
    return file;
}

bool database_end(database *file) {
    if (file->handle == NULL) {
        return false;
    }
    for (sqlite3_stmt *next; (next = sqlite3_next_stmt(file->handle, NULL)) != NULL;) {
        sqlite3_finalize(next);
    }
    database_execute(file, "COMMIT");
    sqlite3_close(file->handle);
    file->handle = NULL;
    return !file->failed;
}

sqlite3_stmt *database_prepare(database *file, const char *sql) {
    sqlite3_stmt *statement = NULL;
    if (!file->failed) {
        check(file, sqlite3_prepare_v2(file->handle, sql, -1, &statement, NULL));
    }
    return statement;
}

bool database_step(database *file, sqlite3_stmt *statement) {
    int code = file->failed ? SQLITE_DONE : sqlite3_step(statement);
    check(file, code);
    if (code != SQLITE_ROW) {
        sqlite3_reset(statement);
    }
    return code == SQLITE_ROW;
}

sqlite3_int64 database_integer(database *file, sqlite3_stmt *statement) {
    if (!database_step(file, statement)) {
        return 0;
    }
    sqlite3_int64 value = sqlite3_column_int64(statement, 0);
    while (database_step(file, statement)) {
    }
    return value;
}

void database_bind_text(sqlite3_stmt *statement, int place, const char *value) {
    if (value == NULL) {
        sqlite3_bind_null(statement, place);
    } else {
        sqlite3_bind_text(statement, place, text_valid_utf8(value), -1, free);
    }
}
