/* The text of a formula as a tree. The grammar is that of Python's assignments and expressions. */
#ifndef REFERENCE_FORMULA_SYNTAX_H
#define REFERENCE_FORMULA_SYNTAX_H

#include "core/problem.h"

enum { SYNTAX_NAME_MAX = 64, SYNTAX_DEPTH_MAX = 200 };

/* Part of a source, in bytes from its start. */
typedef struct excerpt {
    int start, end;
} excerpt;

typedef enum syntax_kind {
    SYNTAX_NUMBER,
    SYNTAX_NAME,
    SYNTAX_STRING, /* its contents are the name */
    SYNTAX_ELLIPSIS,
    SYNTAX_OMITTED,   /* a part of a slice that is left out */
    SYNTAX_OPERATOR,  /* named as the function that does the same; children: the operands */
    SYNTAX_MEMBER,    /* `child.name` */
    SYNTAX_CALL,      /* children: what is called, then the arguments */
    SYNTAX_KEYWORD,   /* the argument `name=child` */
    SYNTAX_SUBSCRIPT, /* children: the tensor, then the indices */
    SYNTAX_SLICE,     /* children: start, stop and step */
    SYNTAX_TUPLE,     /* or a list */
    SYNTAX_ASSIGNMENT /* children: a name or a tuple of names, and the value */
} syntax_kind;

typedef struct syntax_node {
    syntax_kind kind;
    excerpt whole;
    int at; /* where a message should point: at the operator or the name */
    int depth;
    bool is_bracketed;
    double number;
    char name[SYNTAX_NAME_MAX];
    struct syntax_node *child, *next;
    struct syntax_node *made_before;
} syntax_node;

typedef struct syntax_tree {
    syntax_node *first; /* statement or item; the others follow by `next` */
    syntax_node *last_made;
} syntax_tree;

typedef enum syntax_form {
    FORM_ASSIGNMENTS, /* separated by new lines or semicolons */
    FORM_ITEMS        /* as between the brackets of a call, but the commas may be left out */
} syntax_form;

/* On failure sets `at` to the offending byte. The tree is to be freed either way. */
bool syntax_parse(const char *source, syntax_form form, syntax_tree *tree, int *at, problem *why);
void syntax_free(syntax_tree *tree);

bool syntax_is_name(const char *word);

#endif
