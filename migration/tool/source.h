/* A file of C, C++ or CUDA as tokens. Its bytes may be in any encoding that extends ASCII. */
#ifndef MIGRATE_SOURCE_H
#define MIGRATE_SOURCE_H

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef enum { END, WORD, NUMBER, LITERAL, SYMBOL, COMMENT, DIRECTIVE } token_kind;
typedef enum { PLAIN, INCLUDE, DEFINE, OPENS_BRANCH, NEXT_BRANCH, CLOSES_BRANCH } directive_kind;

/* A directive is one token, except that those of a macro's name and body follow it. */
typedef struct {
    token_kind kind;
    directive_kind directive;
    bool in_macro;
    int start, end, line;
    int depth; /* of the brackets that are open before it */
} token;

typedef struct {
    const char *text;
    int length;
    GArray *tokens, *comments; /* what `#if 0` leaves out is in neither */
    GHashTable *macros;        /* from each name that the file defines to the index of its token */
    GHashTable *untyped;       /* the names that it declares as void pointers */
} source;

/* `text` ends in a NUL, and is borrowed. Returns NULL, or what is wrong, to be freed. */
char *source_read(source *self, const char *text, gsize length);
void source_clear(source *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(source, source_clear)

/* Beyond either end, there are tokens of the kind END. */
static inline const token *token_at(const source *self, int i) {
    static const token none = {END, PLAIN, false, 0, 0, 0, 0};
    return i >= 0 && i < (int)self->tokens->len ? &g_array_index(self->tokens, token, i) : &none;
}

/* Whether a token is one of some words, which spaces part. */
bool token_in(const source *self, int i, const char *words);

static inline char *token_text(const source *self, int i) {
    const token *found = token_at(self, i);
    return g_strndup(self->text + found->start, (gsize)(found->end - found->start));
}

/* The tokens from `first` up to, but not including, `end`. */
typedef struct {
    int first, end;
} span;

static inline int line_break_length(const char *at) {
    return *at == '\r' ? 1 + (at[1] == '\n') : *at == '\n';
}

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

#endif
