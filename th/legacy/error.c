#include "legacy/error.h"

#include <stdarg.h>
#include <stdio.h>

__thread th_error th_recorded;

void th_record_error(int argument, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(th_recorded.message, sizeof th_recorded.message, format, arguments);
    va_end(arguments);
    th_recorded.argument = argument;
}
