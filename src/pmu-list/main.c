/* pmu-list: the events of this machine, as a table. */
#include <fnmatch.h>

#include "common/stage.h"
#include "event/tracefs.h"
#include "event/vendor.h"
#include "pmu-list/access.h"
#include "pmu-list/options.h"
#include "stream/escape.h"
#include "stream/meta.h"

struct listing {
	struct options options;
	const char *tracefs; /* or NULL */
	size_t rows;
};

static bool is_wanted(const struct options *options, const struct catalog_entry *entry)
{
	array_each(glob, &options->globs)
		if (fnmatch(*glob, entry->name, FNM_CASEFOLD) == 0 ||
		    (entry->alias && fnmatch(*glob, entry->alias, FNM_CASEFOLD) == 0))
			return true;
	return !options->globs.count;
}

static void write_entry(const struct catalog_entry *entry, void *context)
{
	static const struct {
		const char *usable, *reason;
	} verdicts[] = {
		[ACCESS_FULL] = { "yes" },
		[ACCESS_USER_MODE] = { "yes", "user mode only" },
		[ACCESS_DENIED] = { "no", "needs privilege" },
		[ACCESS_UNSUPPORTED] = { "no", "not supported" },
		[ACCESS_NEEDS_TERMS] = { "no", "needs more terms" },
	};
	struct listing *listing = context;
	SCOPED(buf_free) struct buf fields = { 0 };
	struct writer *output = stage_output();

	if (!is_wanted(&listing->options, entry))
		return;
	enum access access = access_try(entry);

	if (listing->options.only_usable && access > ACCESS_USER_MODE)
		return;
	if (entry->kind == EVENT_TRACEPOINT && listing->options.details)
		tracefs_add_fields(listing->tracefs, entry->name, &fields);
	const char *cells[] = { entry->name,
				event_kind_names[entry->kind],
				entry->pmu,
				entry->unit,
				entry->description ?: buf_text(&fields),
				verdicts[access].usable,
				verdicts[access].reason,
				entry->alias };

	for (size_t i = 0; i < COUNT_OF(cells); i++) {
		buf_add_text(&output->buf, i ? "\t" : "");
		escape_text(&output->buf, str_of(cells[i]));
	}
	writer_end_line(output);
	listing->rows++;
}

/* A kind that cannot be listed is an error if it was asked for, and otherwise a note. */
static void report_missing(const struct options *options, enum event_kind kind,
			   const struct err *why)
{
	AUTO_FREE char *text =
		xasprintf("%s events are not listed: %s", event_kind_names[kind], why->text);

	if (options->kinds_given)
		stage_fail(STATUS_FAILURE, "%s", text);
	meta_write_note(&stage_output()->buf, text);
}

int main(int argc, char **argv)
{
	struct listing listing = { 0 };
	const struct options *options = &listing.options;
	struct buf *out = &stage_output()->buf;
	struct err why;

	stage_init("pmu-list");
	stage_writes_records(STREAM_TABLE);
	options_parse(&listing.options, argc, argv);
	meta_write_section(out, STREAM_TABLE);
	buf_add_text(out, "#fields\tname\tkind\tpmu\tunit\tdescription\tusable\treason\talias\n"
			  "#types\ttext\ttext\ttext\ttext\ttext\ttext\ttext\ttext\n");
	if (options->kinds & CATALOG_KIND(EVENT_TRACEPOINT) &&
	    !(listing.tracefs = tracefs_root(&why)))
		report_missing(options, EVENT_TRACEPOINT, &why);
	if (options->kinds & CATALOG_KIND(EVENT_VENDOR) && !vendor_load(&why))
		report_missing(options, EVENT_VENDOR, &why);
	catalog_each("/sys", options->kinds, write_entry, &listing);
	if (!listing.rows)
		meta_write_note(out, "no event matches");
	buf_add_text(out, "#end\n");
	options_free(&listing.options);
	stage_exit(0);
}
