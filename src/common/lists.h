/* The arguments of options that filter records. A mistake in one ends the program. */
#pragma once
#include "common/opt.h"
#include "hist/filter.h"

/* Names, or file://PATH with one on each line. */
void lists_add_names(struct filter *filter, const char *column, const struct opt_parser *parser);
void lists_add_ids(struct filter *filter, const char *column, const struct opt_parser *parser);
void lists_add_cpus(struct filter *filter, const struct opt_parser *parser);
/* START,STOP ranges with spaces between them. */
void lists_add_times(struct filter *filter, const struct opt_parser *parser);
regex_t *lists_compile(const char *option, const char *pattern);
