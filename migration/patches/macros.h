/* For spatch's --macro-file-builtins. Without it, Coccinelle skips each of THNN's functions in
 * silence. Add a line like it for any macro that makes your own functions' names. */
#define THNN_(N) THNN_##N
