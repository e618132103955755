#include "common/lists.h"

#include <errno.h>

#include "base/cpuset.h"
#include "base/file.h"
#include "base/num.h"
#include "common/stage.h"
#include "csv/header.h"
#include "stream/escape.h"

enum { MOST_COMMAS_IN_NAME = 32 };

/* As it is typed and as the stream spells it, with and without spaces around it. */
static void add_name(struct filter *filter, const char *column, struct str name)
{
	SCOPED(buf_free) struct buf decoded = { 0 };

	escape_decode(&decoded, str_trim(name));
	filter_add(filter, column, name, false);
	filter_add(filter, column, str_trim(name), false);
	filter_add(filter, column, buf_str(&decoded), false);
}

static void add_file(struct filter *filter, const char *column, struct str path)
{
	SCOPED(buf_free) struct buf contents = { 0 };
	size_t count = 0;

	if (!file_read(&contents, "%.*s", STR_ARG(path)))
		stage_fail(STATUS_FAILURE, "cannot read %.*s: %s", STR_ARG(path), strerror(errno));
	struct str rest = buf_str(&contents);

	if (memchr(rest.ptr, '\0', rest.len))
		stage_fail(STATUS_FAILURE,
			   "%.*s is not UTF-8 text; if it is UTF-16, convert it with iconv",
			   STR_ARG(path));
	str_skip(&rest, HEADER_BYTE_ORDER_MARK);
	for (struct str line; str_split(&rest, '\n', &line);) {
		if (!str_trim(line).len)
			continue;
		add_name(filter, column, line);
		count++;
	}
	if (!count)
		stage_fail(STATUS_FAILURE, "%.*s holds no names", STR_ARG(path));
}

/* Any comma may be part of a name, as in Map<int, long>::get, so each run of parts is a name. */
void lists_add_names(struct filter *filter, const char *column, const struct opt_parser *parser)
{
	struct str rest = str_of(parser->arg);

	if (!rest.len)
		opt_refuse(parser, "a list of names");
	add_name(filter, column, rest);
	for (struct str first, last; str_split(&rest, ',', &first);) {
		struct str ahead = rest;

		if (str_skip(&first, "file://")) {
			add_file(filter, column, first);
			continue;
		}
		if (str_trim(first).len)
			add_name(filter, column, first);
		for (int i = 0; i < MOST_COMMAS_IN_NAME && str_split(&ahead, ',', &last); i++)
			add_name(filter, column, str_between(first.ptr, last.ptr + last.len));
	}
}

static void add_number(struct filter *filter, const char *column, int64_t number)
{
	SCOPED(buf_free) struct buf text = { 0 };

	buf_add_i64(&text, number);
	filter_add(filter, column, buf_str(&text), false);
}

void lists_add_ids(struct filter *filter, const char *column, const struct opt_parser *parser)
{
	for (struct str rest = str_of(parser->arg), part; str_split(&rest, ',', &part);) {
		int64_t id;

		if (!num_parse_i64(str_trim(part), &id))
			opt_refuse(parser, "a list of numbers, such as 812,813");
		add_number(filter, column, id);
	}
}

void lists_add_cpus(struct filter *filter, const struct opt_parser *parser)
{
	struct cpuset cpus = { 0 };
	struct err err;

	if (!cpuset_parse(&cpus, str_of(parser->arg), &err) || !cpuset_count(&cpus))
		opt_refuse(parser, "a list of CPUs, such as 0,2-3");
	cpuset_each(cpu, &cpus)
		add_number(filter, "cpu", cpu);
}

void lists_add_times(struct filter *filter, const struct opt_parser *parser)
{
	struct str rest = str_of(parser->arg);

	if (strchr(parser->arg, '%'))
		stage_usage(
			"--time takes seconds: a stream's length is not known until it is over, "
			"so there are no percentages of it; histo -s time shows the times");
	do {
		struct str stop = str_word(&rest), start = { 0 };
		struct filter_span span = { 0, UINT64_MAX };

		str_split(&stop, ',', &start);
		if (!(start.len + stop.len) ||
		    (start.len && !num_parse_seconds(start, &span.first_ns)) ||
		    (stop.len && !num_parse_seconds(stop, &span.last_ns)) ||
		    span.last_ns < span.first_ns)
			opt_refuse(parser, "START,STOP in seconds, where either may be left out");
		array_push(&filter->spans, span);
	} while (str_trim(rest).len);
}

regex_t *lists_compile(const char *option, const char *pattern)
{
	regex_t *regex = xmalloc(sizeof *regex);
	int code = regcomp(regex, pattern, REG_EXTENDED | REG_NOSUB);
	char trouble[256];

	if (!code)
		return regex;
	regerror(code, regex, trouble, sizeof trouble);
	stage_usage("--%s takes a regular expression, not \"%s\": %s", option, pattern, trouble);
}
