#include "pmu-list/options.h"

#include "common/complete.h"
#include "common/stage.h"

/* Events of the other kinds have no names until the user writes them. */
static const unsigned listed_kinds =
	~(CATALOG_KIND(EVENT_RAW) | CATALOG_KIND(EVENT_BREAKPOINT) | CATALOG_KIND(EVENT_PROBE));

static void complete_kind(const struct completion *completion)
{
	for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++)
		if (listed_kinds & CATALOG_KIND(kind))
			complete_offer(completion, str_of(event_kind_names[kind]), NULL);
}

static const struct opt table[] = {
	{ 'k', "kind", "LIST",
	  "only these kinds: hardware, software, cache, tool, pmu, hwmon, vendor, tracepoint",
	  complete_kind },
	{ 'u', "usable", NULL, "only what this user can open" },
	{ 'd', "details", NULL, "describe each tracepoint by its fields" },
	{ 0 },
};

static const struct usage usage = {
	"[OPTION...] [KIND|GLOB...]",
	"List the events of this machine as a table, for fmt or awk.",
	table,
	.operands = complete_kind,
};

static bool take_kind(struct options *options, struct str word)
{
	static const char *const perf_names[EVENT_KINDS] = {
		[EVENT_HARDWARE] = "hw",
		[EVENT_SOFTWARE] = "sw",
		[EVENT_CACHE] = "hwcache",
		[EVENT_VENDOR] = "pfm",
	};

	for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++) {
		if (word.len && listed_kinds & CATALOG_KIND(kind) &&
		    (str_is(word, event_kind_names[kind]) || str_is(word, perf_names[kind]))) {
			options->kinds |= CATALOG_KIND(kind);
			return options->kinds_given = true;
		}
	}
	return false;
}

void options_parse(struct options *options, int argc, char **argv)
{
	struct opt_parser parser = opt_begin(&usage, argc, argv);

	*options = (struct options){ 0 };
	for (int id; (id = opt_next(&parser));) {
		options->only_usable |= id == 'u';
		options->details |= id == 'd';
		for (struct str rest = str_of(id == 'k' ? parser.arg : NULL), word;
		     str_split(&rest, ',', &word);)
			if (!take_kind(options, str_trim(word)))
				opt_refuse(
					&parser,
					"hardware, software, cache, tool, pmu, hwmon, vendor or tracepoint");
	}
	for (char **operand = parser.operands; *operand; operand++)
		if (!take_kind(options, str_of(*operand)))
			array_push(&options->globs,
				   xasprintf(strpbrk(*operand, "*?[") ? "%s" : "*%s*", *operand));
	if (!options->kinds_given)
		options->kinds = listed_kinds;
}

void options_free(struct options *options)
{
	array_each(glob, &options->globs)
		free(*glob);
	array_free(&options->globs);
}
