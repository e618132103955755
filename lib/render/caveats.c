#include "render/caveats.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/param.h>

#include "base/num.h"
#include "render/text.h"
#include "stream/meta.h"

/* Nearly every run has a stray unnamed sample or cut stack; below this they mislead nobody. */
#define WORTH_A_LINE 0.01

enum { FILES_NAMED = 3 };

/* Adds the line's number at amount to the sum that its values at first and second select. */
static void add_up(struct dict *sums, struct str line, const char *amount, const char *first,
		   const char *second)
{
	SCOPED(buf_free) struct buf key = { 0 };
	uint64_t count = 0;

	if (!meta_get_u64(line, amount, &count) || !count)
		return;
	buf_printf(&key, "%s\t%.*s\t%.*s", amount, STR_ARG(meta_get(line, first)),
		   STR_ARG(meta_get(line, second)));
	sums->value_size = sizeof(uint64_t);
	num_add_saturating(dict_put(sums, buf_str(&key), NULL), count);
}

struct sum {
	uint64_t count;
	struct str amount, first, second;
};

static struct sum sum_of(const struct dict *sums, const uint64_t *count)
{
	struct sum sum = { *count, .second = dict_key(sums, count) };

	str_split(&sum.second, '\t', &sum.amount);
	str_split(&sum.second, '\t', &sum.first);
	return sum;
}

static uint64_t number_at(struct str line, const char *key)
{
	uint64_t value = 0;

	meta_get_u64(line, key, &value);
	return value;
}

static void take_meta(struct caveats *caveats, struct str line)
{
	struct str name = meta_name(line);

	if (str_is(name, "note")) {
		dict_put(&caveats->notes, meta_get(line, "text"), NULL);
	} else if (str_is(name, "lost")) {
		add_up(&caveats->lost, line, "samples", "event", "by");
		add_up(&caveats->lost, line, "records", "event", "by");
	} else if (str_is(name, "throttle")) {
		add_up(&caveats->throttled, line, "count", "event", "event");
	} else if (str_is(name, "unnamed")) {
		add_up(&caveats->unnamed, line, "samples", "dso", "cause");
		caveats->unnamed_of = MAX(caveats->unnamed_of, number_at(line, "of"));
	} else if (str_is(name, "truncated")) {
		add_up(&caveats->truncated, line, "stacks", "cause", "cause");
		caveats->stacks = MAX(caveats->stacks, number_at(line, "of"));
	}
}

void caveats_take(struct caveats *caveats, enum item item, struct str line)
{
	if (item == ITEM_META)
		take_meta(caveats, line);
	/* A command that we stopped has not failed, whatever its status. */
	if (item == ITEM_END && !meta_get(line, "stopped").ptr)
		caveats->command_status = number_at(line, "status");
	if (item == ITEM_CUT || item == ITEM_ERROR)
		caveats->incomplete = true;
	if (item == ITEM_ERROR) {
		text_add_name(&caveats->failure, meta_get(line, "tool"));
		buf_add(&caveats->failure, STR(": "));
		text_add_name(&caveats->failure, meta_get(line, "message"));
	}
}

void caveats_tell_notes(struct caveats *caveats, struct buf *lines)
{
	for (; caveats->notes_told < caveats->notes.values.count; caveats->notes_told++) {
		buf_add(lines, STR("Note: "));
		text_add_name(lines, dict_key(&caveats->notes,
					      caveats->notes.values.items[caveats->notes_told]));
		buf_add_char(lines, '\n');
	}
}

static const char *cause_of_loss(struct str by)
{
	if (str_is(by, "ring"))
		return "the kernel's ring was full. Raise pmu-sample -m, or lower -F";
	if (str_is(by, "queue"))
		return "a later stage read too slowly. Record with pmu-sample -o FILE, or raise its --queue";
	return "the kernel dropped them. Lower pmu-sample -F";
}

static void tell_lost(const struct caveats *caveats, struct buf *lines)
{
	double happened = (double)caveats->samples;

	dict_each(uint64_t, count, &caveats->lost)
		if (str_is(sum_of(&caveats->lost, count).amount, "samples"))
			happened += (double)*count;
	dict_each(uint64_t, count, &caveats->lost) {
		struct sum sum = sum_of(&caveats->lost, count);

		/* Some kernels drop a few on any run, and not in bursts as a full buffer does. */
		if (str_is(sum.amount, "samples") && str_is(sum.second, "kernel") &&
		    (double)sum.count < WORTH_A_LINE * happened)
			continue;
		buf_add(lines, STR("Warning: lost "));
		if (str_is(sum.amount, "samples")) {
			text_add_count(lines, sum.count, "sample");
			buf_add_text(lines, sum.first.len ? " of " : "");
			text_add_name(lines, sum.first);
			buf_add(lines, STR(" ("));
			text_add_share(lines, (double)sum.count, happened);
			buf_add(lines, STR(" of all)"));
		} else {
			text_add_count(lines, sum.count, "record");
			buf_add(lines,
				STR(" of mappings and forks, so names may be missing or wrong"));
		}
		buf_printf(lines, ": %s.\n", cause_of_loss(sum.second));
	}
}

static void tell_throttled(const struct caveats *caveats, struct buf *lines)
{
	dict_each(uint64_t, count, &caveats->throttled) {
		struct str event = sum_of(&caveats->throttled, count).first;

		buf_add(lines, STR("Warning: the kernel throttled "));
		text_add_name(lines, event.len ? event : STR("sampling"));
		buf_add_char(lines, ' ');
		text_add_count(lines, *count, "time");
		buf_add(lines, STR(", so busy spells count for too little. "
				   "Lower pmu-sample -F, or raise -c.\n"));
	}
}

static int compare_sums(const void *left, const void *right)
{
	const struct sum *a = left, *b = right;

	return COMPARE(b->count, a->count) ?: str_compare(a->first, b->first);
}

static void tell_unnamed(const struct caveats *caveats, struct buf *lines)
{
	double all = (double)MAX(caveats->unnamed_of, caveats->samples), unnamed = 0;
	ARRAY(struct sum) files = { 0 };

	dict_each(uint64_t, count, &caveats->unnamed)
		unnamed += (double)*count;
	if (unnamed == 0 || unnamed < WORTH_A_LINE * all)
		return;
	buf_add(lines, STR("Warning: "));
	text_add_share(lines, unnamed, all);
	buf_add(lines, STR(" of samples have no function name:\n"));
	dict_each(uint64_t, count, &caveats->unnamed)
		array_push(&files, sum_of(&caveats->unnamed, count));
	array_sort(&files, compare_sums);
	for (size_t i = 0; i < MIN(files.count, FILES_NAMED); i++) {
		const struct sum *file = &files.items[i];

		if (i && (double)file->count < WORTH_A_LINE * all / 2)
			break;
		buf_add(lines, STR("  "));
		text_add_share(lines, (double)file->count, all);
		buf_add(lines, STR(" in "));
		text_add_name(lines, file->first);
		buf_add_text(lines, file->second.len ? ": " : "");
		text_add_name(lines, file->second);
		buf_add_char(lines, '\n');
	}
	array_free(&files);
}

static void tell_cut_stacks(const struct caveats *caveats, struct buf *lines)
{
	struct sum most = { 0 };
	double cut = 0;

	dict_each(uint64_t, count, &caveats->truncated) {
		cut += (double)*count;
		if (*count > most.count)
			most = sum_of(&caveats->truncated, count);
	}
	if (cut == 0 || cut < WORTH_A_LINE * (double)caveats->stacks)
		return;
	buf_add(lines, STR("Warning: "));
	text_add_share(lines, cut, (double)caveats->stacks);
	buf_add(lines, STR(" of stacks are cut, so their outer callers count for too little: "));
	text_add_name(
		lines,
		most.first.len
			? most.first
			: STR("try pmu-sample --call-graph dwarf,65528, or build with frame pointers"));
	buf_add_char(lines, '\n');
}

static void tell_command(uint64_t status, struct buf *lines)
{
	if (!status)
		return;
	buf_printf(lines, "Warning: the command failed with status %" PRIu64, status);
	if (status > 128 && status < 128 + (uint64_t)NSIG)
		buf_printf(lines, " (%s)", strsignal((int)status - 128));
	buf_add(lines, STR(", so this may not be the work you meant to measure. "
			   "Check that it runs on its own.\n"));
}

void caveats_tell(struct caveats *caveats, struct buf *lines)
{
	caveats_tell_notes(caveats, lines);
	if (caveats->failure.len)
		buf_printf(lines, "Warning: incomplete: %s\n", buf_text(&caveats->failure));
	else if (caveats->incomplete)
		buf_add(lines, STR("Warning: incomplete: the input stops before its #end line.\n"));
	tell_command(caveats->command_status, lines);
	tell_lost(caveats, lines);
	tell_throttled(caveats, lines);
	tell_unnamed(caveats, lines);
	tell_cut_stacks(caveats, lines);
}

void caveats_free(struct caveats *caveats)
{
	dict_free(&caveats->notes);
	dict_free(&caveats->lost);
	dict_free(&caveats->throttled);
	dict_free(&caveats->unnamed);
	dict_free(&caveats->truncated);
	buf_free(&caveats->failure);
	*caveats = (struct caveats){ 0 };
}
