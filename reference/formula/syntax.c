#include "reference/formula/syntax.h"

#include "core/memory.h"
#include "core/number.h"
#include "core/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum lexeme_kind {
    LEXEME_END,
    LEXEME_NEW_LINE,
    LEXEME_NUMBER,
    LEXEME_NAME,
    LEXEME_STRING,
    LEXEME_SIGN
} lexeme_kind;

typedef struct lexeme {
    lexeme_kind kind;
    excerpt whole;
    char word[SYNTAX_NAME_MAX];
} lexeme;

/* After a failure the next lexeme is always the end, so every loop stops by itself. */
typedef struct formula_parser {
    const char *source;
    syntax_form form;
    syntax_tree *tree;
    lexeme next;
    int taken_end; /* of the lexeme before `next` */
    int brackets, nesting;
    bool failed;
    int *at;
    problem *why;
} formula_parser;

PRINTF_LIKE(3) static void refuse(formula_parser *parser, int at, const char *format, ...) {
    if (!parser->failed) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(parser->why->text, sizeof parser->why->text, format, arguments);
        va_end(arguments);
        *parser->at = at;
    }
    parser->failed = true;
    parser->next = (lexeme){.kind = LEXEME_END};
}

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

bool syntax_is_name(const char *word) {
    size_t length = 0;
    while (is_name_character(word[length])) {
        length++;
    }
    return length > 0 && length < SYNTAX_NAME_MAX && word[length] == '\0' &&
           !isdigit((unsigned char)word[0]);
}

static const char *skip_blanks(const formula_parser *parser, const char *at) {
    for (;;) {
        at += strspn(at, parser->brackets > 0 ? " \t\r\n" : " \t\r");
        if (*at == '#') {
            at += strcspn(at, "\n");
        } else if (text_starts_with(at, "\\\n") || text_starts_with(at, "\\\r\n")) {
            at = strchr(at, '\n') + 1;
        } else {
            return at;
        }
    }
}

static size_t number_length(const char *at) {
    const char *exponents = at[0] == '0' && tolower((unsigned char)at[1]) == 'x' ? "pP" : "eE";
    size_t length = 1;
    while (is_name_character(at[length]) || at[length] == '.' ||
           ((at[length] == '-' || at[length] == '+') && strchr(exponents, at[length - 1]))) {
        length++;
    }
    return length;
}

static size_t sign_length(const char *at) {
    static const char *const signs[] = {
        "...", "**", "//", "<=", ">=", "==", "!=", "+=", "-=", "*=", "/="};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (text_starts_with(at, signs[i])) {
            return strlen(signs[i]);
        }
    }
    return strchr("+-*/%@<>&|~=()[],:;.", *at) != NULL;
}

static void refuse_character(formula_parser *parser, const char *at) {
    int offset = (int)(at - parser->source);
    if (*at == '^') {
        refuse(parser, offset, "'^' is not an operator; write ** for a power");
    } else if (*at == '!') {
        refuse(parser, offset, "'!' is not an operator; write ~ to invert a mask");
    } else if (isgraph((unsigned char)*at)) {
        refuse(parser, offset, "'%c' has no meaning in a formula; remove it", *at);
    } else {
        refuse(parser, offset, "this character is not plain ASCII; retype it");
    }
}

static void advance(formula_parser *parser) {
    if (parser->failed) {
        return;
    }
    parser->taken_end = parser->next.whole.end;
    const char *at = skip_blanks(parser, parser->source + parser->taken_end);
    int start = (int)(at - parser->source);
    lexeme_kind kind = LEXEME_SIGN;
    size_t length = 0;
    if (*at == '\0' || *at == '\n') {
        kind = *at == '\0' ? LEXEME_END : LEXEME_NEW_LINE;
        length = *at == '\n';
    } else if (isdigit((unsigned char)at[*at == '.'])) {
        kind = LEXEME_NUMBER;
        length = number_length(at);
    } else if (is_name_character(*at)) {
        kind = LEXEME_NAME;
        while (is_name_character(at[length])) {
            length++;
        }
    } else if (*at == '"' || *at == '\'') {
        kind = LEXEME_STRING;
        length = strcspn(at + 1, *at == '"' ? "\"\n" : "'\n") + 2;
        if (at[length - 1] != *at) {
            refuse(parser, start, "this quotation is never closed; add %c", *at);
            return;
        }
    } else if (sign_length(at) > 0) {
        length = sign_length(at);
    } else {
        refuse_character(parser, at);
        return;
    }
    if (length >= SYNTAX_NAME_MAX) {
        refuse(parser, start, "this word is too long; use at most %d characters",
               SYNTAX_NAME_MAX - 1);
        return;
    }
    parser->next = (lexeme){.kind = kind, .whole = {start, start + (int)length}};
    size_t quote = kind == LEXEME_STRING;
    memcpy(parser->next.word, at + quote, length - 2 * quote);
    if (kind == LEXEME_SIGN) {
        parser->brackets += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
    }
}

static bool next_is(const formula_parser *parser, const char *words) {
    return (parser->next.kind == LEXEME_SIGN || parser->next.kind == LEXEME_NAME) &&
           text_has_word(words, parser->next.word);
}

static bool take(formula_parser *parser, const char *words) {
    bool found = next_is(parser, words);
    if (found) {
        advance(parser);
    }
    return found;
}

static void refuse_next(formula_parser *parser, const char *wanted) {
    const lexeme *next = &parser->next;
    if (next->kind == LEXEME_END || next->kind == LEXEME_NEW_LINE) {
        refuse(parser, parser->taken_end, "the line ends too soon; add %s", wanted);
    } else {
        refuse(parser, next->whole.start, "'%.*s' is out of place; expected %s",
               next->kind == LEXEME_STRING ? 0 : SYNTAX_NAME_MAX, next->word, wanted);
    }
}

/* A node at the next lexeme, and named as it is. */
static syntax_node *node_new(formula_parser *parser, syntax_kind kind) {
    syntax_node *node = memory_array(1, sizeof *node);
    *node = (syntax_node){.kind = kind,
                          .whole = parser->next.whole,
                          .at = parser->next.whole.start,
                          .made_before = parser->tree->last_made};
    memcpy(node->name, parser->next.word, sizeof node->name);
    parser->tree->last_made = node;
    return node;
}

static syntax_node *operator_new(formula_parser *parser, const char *function) {
    syntax_node *node = node_new(parser, SYNTAX_OPERATOR);
    snprintf(node->name, sizeof node->name, "%s", function);
    advance(parser);
    return node;
}

static void refuse_nesting(formula_parser *parser, int at) {
    refuse(parser, at, "this is nested more than %d deep; split it into several assignments",
           SYNTAX_DEPTH_MAX);
}

/* Adds a last child, and stretches the parent over it and all that has been taken. */
static syntax_node *adopt(formula_parser *parser, syntax_node *parent, syntax_node *child) {
    syntax_node **link = &parent->child;
    while (*link != NULL) {
        link = &(*link)->next;
    }
    *link = child;
    if (child->whole.start < parent->whole.start) {
        parent->whole.start = child->whole.start;
    }
    parent->whole.end = parser->taken_end;
    if (child->depth >= parent->depth) {
        parent->depth = child->depth + 1;
    }
    if (parent->depth > SYNTAX_DEPTH_MAX) {
        refuse_nesting(parser, parent->at);
    }
    return parent;
}

static syntax_node *parse_expression(formula_parser *parser);

static syntax_node *parse_argument(formula_parser *parser) {
    syntax_node *value = parse_expression(parser);
    if (value->kind != SYNTAX_NAME || !take(parser, "=")) {
        return value;
    }
    value->kind = SYNTAX_KEYWORD;
    return adopt(parser, value, parse_expression(parser));
}

static syntax_node *parse_slice_part(formula_parser *parser) {
    return next_is(parser, ": , ]") ? node_new(parser, SYNTAX_OMITTED) : parse_expression(parser);
}

static syntax_node *parse_index(formula_parser *parser) {
    syntax_node *start = next_is(parser, ":") ? parse_slice_part(parser) : parse_expression(parser);
    if (!next_is(parser, ":")) {
        return start;
    }
    syntax_node *slice = adopt(parser, node_new(parser, SYNTAX_SLICE), start);
    for (int part = 1; part < 3; part++) {
        adopt(parser, slice,
              take(parser, ":") ? parse_slice_part(parser) : node_new(parser, SYNTAX_OMITTED));
    }
    return slice;
}

/* From an opening bracket to its closing one. Returns whether a comma stood between them. */
static bool parse_bracket(formula_parser *parser, syntax_node *parent,
                          syntax_node *(*parse_item)(formula_parser *)) {
    const char *closing = next_is(parser, "(") ? ")" : "]";
    int opened_at = parser->next.whole.start;
    bool has_comma = false;
    advance(parser);
    while (!next_is(parser, closing) && parser->next.kind != LEXEME_END) {
        adopt(parser, parent, parse_item(parser));
        if (!take(parser, ",")) {
            break;
        }
        has_comma = true;
    }
    if (parser->next.kind == LEXEME_END ||
        (!next_is(parser, closing) &&
         memchr(parser->source + parser->taken_end, '\n',
                (size_t)(parser->next.whole.start - parser->taken_end)) != NULL)) {
        refuse(parser, opened_at, "this bracket is never closed; add '%s'", closing);
    } else if (!take(parser, closing)) {
        refuse_next(parser,
                    *closing == ')' ? "an operator, ',' or ')'" : "an operator, ',' or ']'");
    }
    parent->whole.end = parser->taken_end;
    return has_comma;
}

static syntax_node *parse_atom(formula_parser *parser) {
    if (next_is(parser, "( [")) {
        bool is_list = next_is(parser, "[");
        syntax_node *tuple = node_new(parser, SYNTAX_TUPLE);
        if (parse_bracket(parser, tuple, parse_expression) || is_list || tuple->child == NULL) {
            return tuple;
        }
        tuple->child->whole = tuple->whole;
        tuple->child->is_bracketed = true;
        return tuple->child;
    }
    syntax_node *atom = node_new(parser, SYNTAX_NAME);
    if (parser->next.kind == LEXEME_NUMBER) {
        problem ignored;
        atom->kind = SYNTAX_NUMBER;
        if (!number_parse_real(atom->name, &atom->number, &ignored)) {
            refuse(parser, atom->at,
                   "'%s' is not a number that a double holds; write as in 2, 0.5, 1e-6 or 2 * x",
                   atom->name);
        }
    } else if (parser->next.kind == LEXEME_STRING) {
        atom->kind = SYNTAX_STRING;
    } else if (next_is(parser, "...")) {
        atom->kind = SYNTAX_ELLIPSIS;
    } else if (parser->next.kind != LEXEME_NAME || next_is(parser, "if else and or not")) {
        refuse_next(parser, "a name, a number or '('");
    }
    advance(parser);
    return atom;
}

static syntax_node *parse_postfix(formula_parser *parser) {
    syntax_node *value = parse_atom(parser);
    while (next_is(parser, "( [ .")) {
        if (take(parser, ".")) {
            if (parser->next.kind != LEXEME_NAME) {
                refuse_next(parser, "a name such as T or sum");
            }
            syntax_node *member = node_new(parser, SYNTAX_MEMBER);
            advance(parser);
            value = adopt(parser, member, value);
        } else if (next_is(parser, "[")) {
            value = adopt(parser, node_new(parser, SYNTAX_SUBSCRIPT), value);
            parse_bracket(parser, value, parse_index);
        } else if (parser->form == FORM_ITEMS && parser->next.whole.start > parser->taken_end) {
            break; /* `m (n + 1)` is two items, not a call */
        } else {
            value = adopt(parser, node_new(parser, SYNTAX_CALL), value);
            value->at = value->child->at;
            parse_bracket(parser, value, parse_argument);
        }
    }
    return value;
}

/* From the loosest to the tightest. */
typedef enum binding_power {
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_COMPARISON,
    BINDS_BAR,
    BINDS_AMPERSAND,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_SIGN,
    BINDS_POWER
} binding_power;

typedef struct operator_spelling {
    const char *sign, *function;
    binding_power binds;
} operator_spelling;

static const operator_spelling prefixes[] = {{"-", "negative", BINDS_SIGN},
                                             {"+", "positive", BINDS_SIGN},
                                             {"~", "logical_not", BINDS_SIGN},
                                             {"not", "logical_not", BINDS_NOT},
                                             {0}};

static const operator_spelling infixes[] = {{"or", "logical_or", BINDS_OR},
                                            {"and", "logical_and", BINDS_AND},
                                            {"<", "less", BINDS_COMPARISON},
                                            {"<=", "less_equal", BINDS_COMPARISON},
                                            {">", "greater", BINDS_COMPARISON},
                                            {">=", "greater_equal", BINDS_COMPARISON},
                                            {"==", "equal", BINDS_COMPARISON},
                                            {"!=", "not_equal", BINDS_COMPARISON},
                                            {"|", "logical_or", BINDS_BAR},
                                            {"&", "logical_and", BINDS_AMPERSAND},
                                            {"+", "add", BINDS_SUM},
                                            {"-", "subtract", BINDS_SUM},
                                            {"*", "multiply", BINDS_PRODUCT},
                                            {"/", "divide", BINDS_PRODUCT},
                                            {"//", "floor_divide", BINDS_PRODUCT},
                                            {"%", "mod", BINDS_PRODUCT},
                                            {"@", "matmul", BINDS_PRODUCT},
                                            {"**", "pow", BINDS_POWER},
                                            {0}};

static const operator_spelling updates[] = {{"+=", "add", BINDS_SUM},
                                            {"-=", "subtract", BINDS_SUM},
                                            {"*=", "multiply", BINDS_PRODUCT},
                                            {"/=", "divide", BINDS_PRODUCT},
                                            {0}};

static const operator_spelling *next_among(const formula_parser *parser,
                                           const operator_spelling *spellings) {
    for (; spellings->sign != NULL; spellings++) {
        if (next_is(parser, spellings->sign)) {
            return spellings;
        }
    }
    return NULL;
}

/* An operand, and all operators after it that bind at least as tightly as `least`. */
static syntax_node *parse_operators(formula_parser *parser, binding_power least) {
    if (++parser->nesting > SYNTAX_DEPTH_MAX) {
        refuse_nesting(parser, parser->next.whole.start);
    }
    syntax_node *value = NULL;
    const operator_spelling *sign = next_among(parser, prefixes);
    if (sign != NULL) {
        value = operator_new(parser, sign->function);
        adopt(parser, value, parse_operators(parser, sign->binds));
    } else {
        value = parse_postfix(parser);
    }
    bool has_compared = false;
    while ((sign = next_among(parser, infixes)) != NULL && sign->binds >= least) {
        if (has_compared && sign->binds == BINDS_COMPARISON) {
            refuse(parser, parser->next.whole.start,
                   "comparisons do not chain, and & and | bind tighter than they do; "
                   "write (a < b) & (b < c)");
        }
        has_compared = sign->binds == BINDS_COMPARISON;
        value = adopt(parser, operator_new(parser, sign->function), value);
        adopt(parser, value,
              parse_operators(parser, sign->binds == BINDS_POWER ? BINDS_SIGN : sign->binds + 1));
    }
    parser->nesting--;
    return value;
}

static syntax_node *parse_expression(formula_parser *parser) {
    syntax_node *value = parse_operators(parser, BINDS_OR);
    if (!next_is(parser, "if")) {
        return value;
    }
    syntax_node *choice = operator_new(parser, "where");
    adopt(parser, choice, parse_operators(parser, BINDS_OR));
    adopt(parser, choice, value);
    if (!take(parser, "else")) {
        refuse_next(parser, "'else'");
        return choice;
    }
    parser->nesting++;
    adopt(parser, choice, parse_expression(parser));
    parser->nesting--;
    return choice;
}

/* One expression, or a tuple of several without brackets. */
static syntax_node *parse_expressions(formula_parser *parser) {
    syntax_node *value = parse_expression(parser);
    if (next_is(parser, ",")) {
        value = adopt(parser, node_new(parser, SYNTAX_TUPLE), value);
        while (take(parser, ",")) {
            adopt(parser, value, parse_expression(parser));
        }
    }
    return value;
}

static void check_target(formula_parser *parser, const syntax_node *target) {
    if (target->kind == SYNTAX_TUPLE) {
        for (const syntax_node *item = target->child; item != NULL; item = item->next) {
            check_target(parser, item);
        }
    } else if (target->kind == SYNTAX_SUBSCRIPT) {
        refuse(parser, target->at,
               "part of a tensor cannot be assigned; build it with concat, stack or where");
    } else if (target->kind != SYNTAX_NAME) {
        refuse(parser, target->whole.start, "only a name can be assigned; write as in y = x + 1");
    }
}

static syntax_node *parse_assignment(formula_parser *parser) {
    const char *not_assignment = "each line of a formula is an assignment; write as in y = x + 1";
    int start = parser->next.whole.start;
    if (next_is(parser, "def return for while import from if")) {
        refuse(parser, start, "%s", not_assignment);
    }
    syntax_node *target = parse_expressions(parser);
    const operator_spelling *update = next_among(parser, updates);
    if (update == NULL && !next_is(parser, "=")) {
        refuse(parser, start, "%s", not_assignment);
    }
    check_target(parser, target);
    syntax_node *assignment = adopt(parser, node_new(parser, SYNTAX_ASSIGNMENT), target);
    if (update == NULL) {
        advance(parser);
        adopt(parser, assignment, parse_expressions(parser));
    } else {
        syntax_node *value = operator_new(parser, update->function);
        syntax_node *before = node_new(parser, SYNTAX_NAME);
        memcpy(before->name, target->name, sizeof before->name);
        before->whole = target->whole;
        before->at = target->at;
        adopt(parser, value, before);
        adopt(parser, assignment, adopt(parser, value, parse_expression(parser)));
    }
    if (parser->next.kind != LEXEME_END && parser->next.kind != LEXEME_NEW_LINE &&
        !next_is(parser, ";")) {
        refuse_next(parser, "an operator or a new line");
    }
    return assignment;
}

bool syntax_parse(const char *source, syntax_form form, syntax_tree *tree, int *at, problem *why) {
    *tree = (syntax_tree){0};
    formula_parser parser = {.source = source, .form = form, .tree = tree, .at = at, .why = why};
    syntax_node **link = &tree->first;
    advance(&parser);
    while (parser.next.kind != LEXEME_END) {
        if (parser.next.kind == LEXEME_NEW_LINE ||
            next_is(&parser, form == FORM_ITEMS ? "," : ";")) {
            advance(&parser);
        } else {
            *link = form == FORM_ITEMS ? parse_argument(&parser) : parse_assignment(&parser);
            link = &(*link)->next;
        }
    }
    return !parser.failed;
}

void syntax_free(syntax_tree *tree) {
    while (tree->last_made != NULL) {
        syntax_node *node = tree->last_made;
        tree->last_made = node->made_before;
        free(node);
    }
    tree->first = NULL;
}
