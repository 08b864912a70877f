/* A family of checks. Each lives in a folder of suites/ and defines `const family family_NAME`;
 * the build lists the folders. */
#ifndef SUITES_FAMILY_H
#define SUITES_FAMILY_H

#include "suites/tier.h"
#include "suites/trial.h"

typedef struct test_case test_case; /* suites/case.h */
typedef struct dice dice;           /* suites/dice.h */

typedef enum key_type {
    KEY_COUNT,    /* 0 to 2^63-1 */
    KEY_UNSIGNED, /* 0 to 2^64-1 */
    KEY_SIGNED,   /* -2^53 to 2^53, which a double holds */
    KEY_REAL,
    KEY_FLAG,  /* "true" or "false" */
    KEY_WORD,  /* one of `choices` */
    KEY_DTYPE, /* a dtype's name */
    KEY_SHAPE, /* "72x53x97"; or, for rank 0, the word in `choices` if there is one */
    KEY_TEXT,  /* as written: `settle` must give it one spelling, fit for an id */
    KEY_DATA,  /* a list that is data, not a sweep; `settle` gives it to case_settle_elements */
    /* A mapping of names to paths. Its text is a digest of the files' contents, which `settle` puts
     * there and the id shows, and then a line "NAME PATH" for each. `settle` may get no dtype. */
    KEY_FILES,
    KEY_EXPECT /* KEY_DATA that stays out of the id */
} key_type;

/* A key of a table row, beside `op`, `dtype`, `tier` and `host_tier`, which every family has. */
typedef struct table_key {
    const char *name;
    key_type type;
    const char *fallback; /* the default, in its settled spelling; NULL if there is none */
    const char *choices;  /* space-separated */
    const char *help;
} table_key;

/* A promise that targets may make in this family, beside those that all share (promises.c). */
typedef struct promise_key {
    const char *name;
    key_type type; /* KEY_REAL, KEY_WORD or KEY_DTYPE */
    const char *choices;
} promise_key;

typedef enum settlement {
    CASE_SETTLED,
    /* The combination means nothing, as xor on floats: a sweep leaves it out, and a row that
     * yields no other case is an error. */
    CASE_UNDEFINED,
    CASE_BAD
} settlement;

/* The part of an operation's definition that is at fault. */
typedef struct definition_fault {
    const json_t *value; /* NULL for the operation's name */
    bool in_key;         /* it is the key under which `value` stands */
    int line, column;    /* within a text, from 1; 0 for all of it */
} definition_fault;

/* Takes over a case of a default sweep, which is not settled yet, with the smallest tiers that have
 * it. */
typedef void sweep_taker(void *context, test_case *made, tier on_gpu, tier on_host);

/* No default sweep has more cases. */
enum { SWEEP_CASES_MAX = 1500 };

typedef struct family {
    const char *name;
    const char *summary;
    const char *operations;      /* space-separated */
    const table_key *keys;       /* in the order of the id, ending in {0}; at most CASE_KEYS_MAX */
    const promise_key *promises; /* ending in {0} */

    /* Checks a case from a table and gives equal cases one spelling. It runs in the supervisor, on
     * every case, so it must be quick; it also holds `expect` against the reference. It must accept
     * a case that is settled already. Blame a key with problem_with_key. */
    settlement (*settle)(test_case *subject, problem *why);

    /* Rough seconds of CPU work, for balancing shards, the progress bar and the default timeout. */
    double (*cost)(const test_case *subject);

    /* Runs the case and fills in run->verdict. */
    void (*check)(const test_case *subject, trial *run);

    /* Optional. The family whose operation the case calls, if it is another. */
    const char *(*called_family)(const test_case *subject);

    /* Optional. Whether the case is to run again in a fresh process and give the same digest. */
    bool (*repeats_in_fresh_process)(const test_case *subject);

    /* Optional. Turns `copy`, a copy of a failing case, into its `attempt`th simpler variant, the
     * boldest first; false when there are no more. The caller settles the variant and keeps it if
     * it fails in the same way. Inputs follow the id, so a variant draws new ones from `seed`, the
     * run's, unless it is given `values`. */
    bool (*shrink)(test_case *copy, uint64_t seed, int attempt);

    /* Optional, for `assay hunt FAMILY.OP`. Gives a case that has only its operation and dtype a
     * shape, layouts and alignments. The hunt settles it, and draws another if that fails. A case
     * should take about a millisecond to check. */
    void (*draw)(test_case *subject, dice *rolls);

    /* Optional. Serves a request that is not a case, such as points to evaluate, with a new JSON
     * value; or NULL, with the cause in run->verdict. */
    json_t *(*answer)(const json_t *question, trial *run);

    /* Optional, for a family whose operations are defined in tables, and which lists none itself.
     * An operation has keys of its own, so each definition gives a new family: one with this name,
     * that operation alone, and the members below. Scalars in `definition` are all strings. */
    struct family *(*define)(const char *op, const json_t *definition, definition_fault *fault,
                             problem *why);

    const char *definition; /* as JSON, in one spelling */
    const char *notice;     /* optional: what every report on its cases must say */
    void (*release)(struct family *defined);

    /* Space-separated. A row that has none of these keys stands for the default sweep. */
    const char *size_keys;

    /* Gives the default sweep: cases to check or, if `timed`, only those among them to time. */
    void (*sweep)(const struct family *defined, bool timed, sweep_taker *take, void *context);
} family;

/* Ends in NULL. */
extern const family *const families[];

/* NULL, with a suggestion in `why`, if there is none. */
const family *family_find(const char *name, problem *why);

bool family_has_key(const family *of, const char *name);

#endif
