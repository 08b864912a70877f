/* The history's file: its schema, and transactions that remember their first error. */
#ifndef REPORTS_GATES_HISTORY_DATABASE_H
#define REPORTS_GATES_HISTORY_DATABASE_H

#include "core/problem.h"

#include <sqlite3.h>

/* After an error every call does nothing, and database_end reports it. */
typedef struct database {
    sqlite3 *handle;
    const char *path;
    problem *why;
    bool failed;
} database;

typedef enum database_use { DATABASE_READ, DATABASE_WRITE, DATABASE_CREATE } database_use;

/* Opens the file and starts a transaction. Call database_end in any case. */
database database_begin(const char *path, database_use use, problem *why);

/* Commits, or after an error rolls back; then closes. */
bool database_end(database *file);

void database_execute(database *file, const char *sql);

/* The statement lasts until database_end. NULL after an error, which SQLite's calls tolerate. */
sqlite3_stmt *database_prepare(database *file, const char *sql);

/* Whether there is another row. If not, the statement is ready to be bound again. */
bool database_step(database *file, sqlite3_stmt *statement);

/* Runs a statement to its end, and gives the first column of its first row, or 0. */
sqlite3_int64 database_integer(database *file, sqlite3_stmt *statement);

/* NULL is bound as NULL. */
void database_bind_text(sqlite3_stmt *statement, int place, const char *value);

#endif
