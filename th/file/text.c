/* Numbers as text, always in the C locale. Bytes and chars stand for themselves. */
#include "file/stream.h"

#include <errno.h>
#include <locale.h>

/* Room for any double written out in full. */
enum { LONGEST_NUMBER = 1200 };

static locale_t c_locale;

__attribute__((constructor)) static void find_c_locale(void) {
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static void put_back(th_stream *stream, const char *text, size_t length) {
    while (length > 0)
        stream->medium->put_back(stream, (unsigned char)text[--length]);
}

/* Takes `expected` if it comes next, and otherwise nothing. */
static bool skip(th_stream *stream, const char *expected) {
    for (size_t i = 0; expected[i]; i++) {
        int byte = stream->medium->take(stream);
        if (byte == (unsigned char)expected[i])
            continue;
        if (byte != EOF)
            stream->medium->put_back(stream, byte);
        put_back(stream, expected, i);
        return false;
    }
    return true;
}

void th_skip_byte_order_mark(th_stream *stream) {
    /* A pipe cannot tell where it is, and gets the benefit of the doubt. */
    static const char mark[] = "\xef\xbb\xbf";
    if (skip(stream, mark) && stream->medium->tell(stream) >= (long)sizeof mark)
        put_back(stream, mark, sizeof mark - 1);
}

static bool may_continue(const char *word, size_t length, int byte, bool floating) {
    if (byte == '+' || byte == '-')
        return length == 0 || (floating && strchr("eEpP", word[length - 1]));
    return (byte >= '0' && byte <= '9') ||
           (floating && (byte == '.' || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z')));
}

/* Skips white space, then takes the bytes that could be part of a number. */
static size_t take_word(th_stream *stream, char *word, bool floating, int *next) {
    int byte;
    do
        byte = stream->medium->take(stream);
    while (byte == ' ' || (byte >= '\t' && byte <= '\r'));
    size_t length = 0;
    for (; length < LONGEST_NUMBER && may_continue(word, length, byte, floating);
         byte = stream->medium->take(stream))
        word[length++] = (char)byte;
    word[length] = '\0';
    if (byte != EOF)
        stream->medium->put_back(stream, byte);
    *next = byte;
    return length;
}

static const char *why_no_number(int next, size_t length) {
    if (next == EOF && length == 0)
        return NULL;
    return next == 0xff || next == 0xfe
               ? "the text is not a number; a file saved as UTF-16 must be saved as ASCII or UTF-8"
           : next == ','
               ? "found a comma; numbers need a decimal point, and white space between them"
               : "the text is not a number of this type";
}

static bool read_number(th_stream *stream, wick_dtype dtype, void *element, const char **why) {
    char word[LONGEST_NUMBER + 1], *end;
    bool floating = wick_dtype_in(dtype, WICK_FLOATING);
    int next;
    size_t length = take_word(stream, word, floating, &next);
    if (length == 0 && next == 0xef) {
        th_skip_byte_order_mark(stream);
        length = take_word(stream, word, floating, &next);
    }
    int earlier = errno;
    errno = 0;
    wick_scalar value = !floating           ? wick_int(strtol_l(word, &end, 10, c_locale))
                        : dtype == WICK_F64 ? wick_real(strtod_l(word, &end, c_locale))
                                            : wick_real(strtof_l(word, &end, c_locale));
    bool overflowed = !floating && errno == ERANGE;
    errno = earlier;
    size_t used = (size_t)(end - word);
    if (used == 0)
        *why = why_no_number(next, length);
    else if (length == LONGEST_NUMBER && used + 2 >= length)
        *why = "a number is too long";
    else if (overflowed ||
             wick_fill(NULL, TH_ARGUMENT(th_single(element, dtype)), value) != WICK_OK)
        *why = "a number is too large for this type";
    used = *why ? 0 : used;
    put_back(stream, word + used, length - used);
    return used > 0;
}

size_t th_read_text(th_stream *stream, wick_dtype dtype, void *data, size_t n, const char **why) {
    size_t done = 0, size = th_element_size(dtype);
    if (size == 1)
        done = stream->medium->read(stream, data, 1, n);
    while (size > 1 && done < n && read_number(stream, dtype, (char *)data + done * size, why))
        done++;
    if (stream->file.isAutoSpacing && !skip(stream, "\n"))
        skip(stream, "\r\n");
    return done;
}

static bool write_number(th_stream *stream, wick_dtype dtype, const void *element,
                         const char *after) {
    char text[48];
    wick_scalar value = wick_scalar_load(dtype, element);
    locale_t clients = uselocale(c_locale);
    int length = value.is_integer ? snprintf(text, sizeof text, "%ld%s", value.as.integer, after)
                                  : snprintf(text, sizeof text, "%.*g%s",
                                             dtype == WICK_F64 ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG,
                                             value.as.real, after);
    uselocale(clients);
    return stream->medium->write(stream, text, 1, (size_t)length) == (size_t)length;
}

size_t th_write_text(th_stream *stream, wick_dtype dtype, const void *data, size_t n) {
    size_t done = 0, size = th_element_size(dtype);
    bool spaced = stream->file.isAutoSpacing;
    if (size == 1) {
        done = stream->medium->write(stream, data, 1, n);
        return done == n && spaced && !stream->medium->write(stream, "\n", 1, 1) ? n - 1 : done;
    }
    while (done < n && write_number(stream, dtype, (const char *)data + done * size,
                                    !spaced        ? ""
                                    : done + 1 < n ? " "
                                                   : "\n"))
        done++;
    return done;
}
