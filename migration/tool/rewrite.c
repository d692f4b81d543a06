#include "rewrite.h"

#include <stdlib.h>

enum { LINE_WIDTH = 100 };

typedef struct {
    const source *code;
    const GArray *sites;
    GString *out;
} writer;

/* One site as it is being written. */
typedef struct {
    writer *to;
    const site *site;
    const char *newline;
    char *indent, *deeper;
    unsigned commented; /* a bit for each argument whose comments have been placed */
    GString *trailing;  /* comments that wait for the next comma or the end */
} call_writer;

static const char *newline_near(const source *code, int position) {
    const char *found = strpbrk(code->text + position, "\r\n");
    found = found ? found : strpbrk(code->text, "\r\n");
    return !found || *found == '\n' ? "\n" : found[1] == '\n' ? "\r\n" : "\r";
}

static int line_start(const char *text, int position) {
    while (position > 0 && !line_break_length(text + position - 1))
        position--;
    return position;
}

static void write_site(writer *self, const site *chosen, int *position);

/* Copies bytes, with the chosen sites among them rewritten. */
static void write_range(writer *self, int position, int end, guint first_site) {
    for (guint i = first_site; i < self->sites->len; i++) {
        const site *next = SITE_AT(self->sites, i);
        int start = token_at(self->code, next->first)->start;
        if (start >= end)
            break;
        if (start >= position && next->chosen) {
            g_string_append_len(self->out, self->code->text + position, start - position);
            write_site(self, next, &position);
        }
    }
    g_string_append_len(self->out, self->code->text + position, MAX(end - position, 0));
}

static int compare_starts(const void *position, const void *comment) {
    return *(const int *)position - ((const token *)comment)->start;
}

/* Files the comments between two tokens. One that ends a line, or comes before the comma, follows
 * the argument before it; any other leads the next. */
static void take_comments(call_writer *self, int after, GString *leading, GString *trailing) {
    const source *code = self->to->code;
    int end = token_at(code, after + 1)->start;
    for (int at = token_at(code, after)->end; at < end && code->comments->len; at++) {
        const token *found =
            bsearch(&at, code->comments->data, code->comments->len, sizeof *found, compare_starts);
        if (!found)
            continue;
        const char *text = code->text + found->start, *rest = code->text + found->end;
        bool leads = !line_break_length(rest + strspn(rest, " \t")) && token_in(code, after, ", (");
        if (leads && leading) {
            g_string_append_printf(leading, "%.*s ", found->end - found->start, text);
        } else if (!leads && trailing) {
            g_string_append_printf(trailing, " %.*s", found->end - found->start, text);
            if (text[1] == '/')
                g_string_append_printf(trailing, "%s%s", self->newline, self->deeper);
        }
    }
}

static void place_comments(call_writer *self, int parameter, GString *leading) {
    span argument = self->site->argument[parameter];
    if (self->commented >> parameter & 1)
        return;
    self->commented |= 1U << parameter;
    for (int i = self->site->first; parameter == 0 && i <= self->site->open; i++)
        take_comments(self, i, i < self->site->open ? leading : NULL, self->trailing);
    take_comments(self, argument.first - 1, leading, NULL);
    take_comments(self, argument.end - 1, NULL, self->trailing);
    if (argument.end < self->site->close)
        take_comments(self, argument.end, NULL, self->trailing);
}

/* Whether a cast or a subtraction can take the expression without parentheses. */
static bool is_primary(const source *code, span expression) {
    int depth = token_at(code, expression.first)->depth;
    for (int i = expression.first + token_in(code, expression.first, "-"); i < expression.end; i++)
        if (token_at(code, i)->kind == SYMBOL && token_at(code, i)->depth == depth &&
            !token_in(code, i, "( [ . ->"))
            return false;
    return true;
}

/* The value of a literal that every element type holds, such as 1 or 1.0; or else -1. */
static int small_literal(const source *code, span expression) {
    g_autofree char *text = token_text(code, expression.first);
    char *end;
    long value = strtol(text, &end, 10);
    bool plain = expression.end == expression.first + 1 && g_ascii_isdigit(*text) &&
                 (*text != '0' || end == text + 1);
    if (*end == '.')
        end += 1 + strspn(end + 1, "0"), end += *end == 'f' || *end == 'F';
    return plain && !*end && value <= 127 ? (int)value : -1;
}

static void write_expression(call_writer *self, GString *piece, const char *before, span expression,
                             bool guarded, const char *after) {
    const source *code = self->to->code;
    guarded = guarded && !is_primary(code, expression);
    g_string_append_printf(piece, "%s%s", before, guarded ? "(" : "");
    write_range(&(writer){code, self->to->sites, piece}, token_at(code, expression.first)->start,
                token_at(code, expression.end - 1)->end,
                (guint)(self->site - SITE_AT(self->to->sites, 0)) + 1);
    g_string_append_printf(piece, "%s%s", guarded ? ")" : "", after);
}

/* The legacy prototype converted the value to the element type, so this does too. */
static void write_scalar(call_writer *self, GString *piece, span expression) {
    const source *code = self->to->code;
    const char *real = element_types[self->site->name->type].real;
    bool converted = token_in(code, expression.first, "ScalarConvert") &&
                     token_in(code, expression.first + 4, real) &&
                     token_in(code, expression.first + 8, "(") &&
                     is_primary(code, (span){expression.first + 8, expression.end});
    g_autofree char *cast =
        g_strdup_printf("%s((%s)", strstr("real half", real) ? "WICK_SCALAR" : "wick_int", real);
    if (small_literal(code, expression) >= 0)
        g_string_append_printf(piece, "wick_int(%d)", small_literal(code, expression));
    else if (strstr("float double long", real))
        write_expression(self, piece, *real == 'l' ? "wick_int(" : "wick_real(", expression, false,
                         ")");
    else
        write_expression(self, piece, converted ? "WICK_SCALAR(" : cast, expression, !converted,
                         ")");
}

/* Writes one code that takes a parameter, and returns what follows it in the template. */
static const char *write_parameter(call_writer *self, GString *piece, const char *code) {
    span expression = self->site->argument[code[1] - 'a'];
    const char *real = element_types[self->site->name->type].real, *rest = code + 2;
    int literal = small_literal(self->to->code, expression);
    if (*code == 's') {
        write_scalar(self, piece, expression);
    } else if (*code == 'f') {
        g_autofree char *flag = g_strndup(rest, strcspn(rest, "|)")),
                        *choice = g_strdup_printf(" ? %s : 0", flag);
        if (literal >= 0)
            g_string_append(piece, literal ? flag : "0");
        else
            write_expression(self, piece, "", expression, true, choice);
        rest += strlen(flag);
    } else if (*code == 'm' && literal >= 0) {
        g_string_append_printf(piece, "%d", literal - 1);
    } else if (*code == 'd' && literal < 0 && strcmp(real, "double") != 0) {
        g_string_append_printf(piece, "(%s)", real);
        write_expression(self, piece, "", expression, true, "");
    } else {
        write_expression(self, piece, "", expression, *code == 'p' || *code == 'm',
                         *code == 'm' ? " - 1" : "");
    }
    return rest;
}

static void write_resize_name(const call_writer *self, GString *piece) {
    g_autofree char *word = token_text(self->to->code, self->site->first);
    bool generic = g_str_has_suffix(word, "_");
    g_string_append_printf(piece, "%.*s%s", (int)strcspn(word, "_"), word,
                           generic ? "_(resizeAs)" : "_resizeAs");
}

/* Fills in the template up to the next |, and returns where that is. */
static const char *make_piece(call_writer *self, GString *piece, const char *template,
                              bool with_comments) {
    const element_type *type = &element_types[self->site->name->type];
    g_autoptr(GString) leading = g_string_new("");
    while (*template && *template != '|') {
        int code = *template == '$' ? template[1] : 0;
        if (!code) {
            g_string_append_c(piece, *template ++);
        } else if (g_ascii_islower(code)) {
            if (with_comments)
                place_comments(self, template[2] - 'a', leading);
            template = write_parameter(self, piece, template + 1);
        } else {
            if (code == 'N')
                write_resize_name(self, piece);
            else
                g_string_append(piece, code == 'R'   ? type->real
                                       : code == 'A' ? type->accreal
                                                     : type->dtype);
            template += 2;
        }
    }
    /* The comments of an argument that is not used go at the end. */
    for (int i = 0; with_comments && !*template && i < self->site->rule->parameters; i++) {
        span unused = self->site->argument[i];
        for (int at = unused.first; !(self->commented >> i & 1) && at < unused.end - 1; at++)
            take_comments(self, at, leading, self->trailing);
        place_comments(self, i, leading);
    }
    g_string_prepend(piece, leading->str);
    return template;
}

static void write_template(call_writer *self, const char *template, bool with_comments) {
    GString *out = self->to->out;
    for (bool first = true; *template; first = false) {
        g_autoptr(GString) piece = g_string_new("");
        template = make_piece(self, piece, template + !first, with_comments);
        g_string_append(piece, *template ? "," : "");
        gsize column = out->len - (gsize)line_start(out->str, (int)out->len);
        if (!first && column + 2 + piece->len > LINE_WIDTH && column > strlen(self->deeper))
            g_string_append_printf(out, "%s%s", self->newline, self->deeper);
        else if (!first && column != strlen(self->deeper))
            g_string_append_c(out, ' ');
        g_string_append_printf(out, "%s%s", piece->str, self->trailing->str);
        g_string_truncate(self->trailing, 0);
    }
}

/* Leaves `*position` after the bytes that it has replaced. */
static void write_site(writer *self, const site *chosen, int *position) {
    const source *code = self->code;
    int start = token_at(code, chosen->first)->start;
    const char *line = code->text + line_start(code->text, start);
    g_autofree char *indent = g_strndup(line, strspn(line, " \t"));
    g_autofree char *deeper =
        g_strconcat(indent, g_str_has_suffix(indent, "\t") ? "\t" : "    ", NULL);
    g_autoptr(GString) trailing = g_string_new("");
    call_writer call = {self, chosen, newline_near(code, start), indent, deeper, 0, trailing};
    bool braces = chosen->needs_braces && (chosen->resizes[0] || chosen->resizes[1]);
    bool starts_line = line + strlen(indent) == code->text + start;
    g_autofree char *inner = braces ? g_strconcat(deeper, deeper + strlen(indent), NULL) : NULL;
    if (braces) {
        g_string_append_printf(self->out, "{%s%s", call.newline, call.indent = deeper);
        call.deeper = inner;
    }
    for (int r = 0; r < 2; r++) {
        if (!chosen->resizes[r])
            continue;
        write_template(&call, chosen->rule->resize[r].call, false);
        g_string_append_printf(self->out, ";%s%s", call.newline,
                               braces || starts_line ? call.indent : deeper);
    }
    write_template(&call, chosen->rule->call, true);
    *position = token_at(code, chosen->close)->end;
    if (braces) {
        int end = token_at(code, chosen->close + 1)->end;
        g_string_append_printf(self->out, "%.*s%s%s}", end - *position, code->text + *position,
                               call.newline, indent);
        *position = end;
    }
}

GString *rewritten(const source *code, const GArray *sites) {
    writer self = {code, sites, g_string_new("")};
    const char *header = "wick/th.h";
    int first = -1, last = -1;
    for (guint i = 0; i < sites->len; i++) {
        const site *next = SITE_AT(sites, i);
        first = next->chosen && first < 0 ? next->first : first;
        last = next->chosen ? next->first : last;
        header = next->chosen && next->rule->library == LIBTHC ? "wick/thc.h" : header;
    }
    bool after_directive = false;
    int position = first < 0 ? -1 : include_position(code, first, last, header, &after_directive);
    if (position >= 0) {
        const char *newline = newline_near(code, position);
        g_string_append_printf(self.out, "%.*s%s#include <%s>%s%s", position, code->text,
                               after_directive ? newline : "", header,
                               after_directive ? "" : newline, after_directive ? "" : newline);
    }
    write_range(&self, MAX(position, 0), code->length, 0);
    return self.out;
}
