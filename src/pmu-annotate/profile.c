#include "pmu-annotate/profile.h"

#include "base/ranges.h"
#include "common/stage.h"
#include "stream/meta.h"

enum { PID, EVENT, PERIOD, MODE, IP, DSO, SYM, SYMOFF, REQUIRED, SAMPLES = REQUIRED, COLUMNS };

static const char *const column_names[COLUMNS] = { "pid", "event", "period", "mode",   "ip",
						   "dso", "sym",   "symoff", "samples" };

struct section {
	struct profile *profile;
	struct input *input;
	int at[COLUMNS];
	struct idmap spaces; /* of struct ranges, by pid */
	const struct build *kernel;
	uint64_t anchor_address;
	struct profile_event *last_event;
	uint64_t samples;
	struct buf key, text;
	bool is_open;
};

static void replace_space(struct section *section, uint64_t pid, const struct ranges *model)
{
	struct ranges *space = model ? xmalloc(sizeof *space) : NULL;

	if (space)
		*space = ranges_copy(model);
	AUTO_FREE struct ranges *old = space ? idmap_put(&section->spaces, pid, space)
					     : idmap_remove(&section->spaces, pid);

	if (old)
		ranges_free(old);
}

static struct build *build_of(struct section *section, struct str identity, struct str path)
{
	bool is_shared = identity.len && !str_is(identity, "unknown"), added;

	section->key.len = 0;
	buf_printf(&section->key, "%.*s %.*s", STR_ARG(identity), is_shared ? 0 : (int)path.len,
		   path.ptr);
	struct build *build = dict_put(&section->profile->builds, buf_str(&section->key), &added);

	if (added)
		build->identity = str_dup(identity);
	array_each(known, &build->paths)
		if (str_is(path, *known))
			return build;
	array_push(&build->paths, str_dup(path));
	return build;
}

static uint64_t number_in(const struct section *section, struct str line, const char *key)
{
	uint64_t number;
	int64_t negative;

	if (meta_get_u64(line, key, &number))
		return number;
	if (!num_parse_i64(meta_get(line, key), &negative))
		input_fail(section->input, "#%.*s needs a valid %s", STR_ARG(meta_name(line)), key);
	return (uint64_t)negative;
}

static void take_mmap(struct section *section, struct str line)
{
	uint64_t pid = number_in(section, line, "pid"), start = number_in(section, line, "start");
	struct range range = { start, start + number_in(section, line, "size") };
	struct str identity = meta_get(line, "build_id");

	meta_get_u64(line, "offset", &range.offset);
	section->text.len = 0;
	meta_get_text(line, "path", &section->text);
	range.owner = build_of(section, identity.len ? identity : meta_get(line, "stamp"),
			       buf_str(&section->text));
	if (!idmap_get(&section->spaces, pid))
		replace_space(section, pid, &(struct ranges){ 0 });
	ranges_insert(idmap_get(&section->spaces, pid), range);
}

static void take_kernel(struct section *section, struct str line)
{
	struct build *kernel =
		build_of(section, meta_get(line, "build_id"), STR(STREAM_KERNEL_DSO));

	if (!meta_get_u64(line, "address", &section->anchor_address) || !section->anchor_address)
		return;
	kernel->anchor = kernel->anchor ?: str_dup(meta_get(line, "anchor"));
	section->kernel = kernel;
}

static void take_meta(struct section *section, struct str line)
{
	struct str name = meta_name(line);
	uint64_t parent = UINT64_MAX;

	if (str_is(name, "mmap")) {
		take_mmap(section, line);
	} else if (str_is(name, "fork")) {
		meta_get_u64(line, "parent", &parent);
		replace_space(section, number_in(section, line, "pid"),
			      idmap_get(&section->spaces, parent));
	} else if (str_is(name, "exec") || str_is(name, "exit")) {
		replace_space(section, number_in(section, line, "pid"), NULL);
	} else if (str_is(name, "kernel")) {
		take_kernel(section, line);
	} else if (str_is(name, "event")) {
		struct profile_event *event =
			dict_put(&section->profile->events, meta_get(line, "name"), NULL);

		event->line.len = 0;
		buf_add(&event->line, line);
	} else if (!str_is(name, "truncated")) {
		quality_take(&section->profile->quality, line);
	}
}

static void take_columns(struct section *section)
{
	const struct reader *reader = &section->input->reader;

	if (reader->kind != STREAM_SAMPLES)
		stage_usage("%s holds %s, not samples: put pmu-annotate straight after symbolize",
			    reader->name, stream_kind_names[reader->kind]);
	for (int i = 0; i < COLUMNS; i++) {
		section->at[i] = columns_find(&reader->columns, column_names[i]);
		if (section->at[i] < 0 && i < REQUIRED)
			stage_usage("%s: no column \"%s\"%s", reader->name, column_names[i],
				    i >= DSO ? "; pipe the samples through symbolize first" : "");
	}
}

static struct str field(const struct section *section, int column)
{
	return input_field(section->input, section->at[column]);
}

static uint64_t hex_field(const struct section *section, int column)
{
	uint64_t value = 0;

	if (!num_parse_hex(field(section, column), &value))
		input_bad_value(section->input, section->at[column]);
	return value;
}

struct hit_key {
	const struct profile_event *event;
	const struct build *build;
	uint64_t offset;
};

/* In no file, the offset is the address. */
static void locate(const struct section *section, struct hit_key *key)
{
	uint64_t pid;

	key->offset = hex_field(section, IP);
	if (!str_is(field(section, MODE), "u") && str_is(field(section, DSO), STREAM_KERNEL_DSO)) {
		key->build = section->kernel;
		key->offset -= section->anchor_address;
		return;
	}
	const struct ranges *space =
		num_parse_u64(field(section, PID), &pid) ? idmap_get(&section->spaces, pid) : NULL;
	const struct range *mapping = space ? ranges_find(space, key->offset) : NULL;

	if (mapping && !str_is(field(section, DSO), "[jit]")) {
		key->build = mapping->owner;
		key->offset += mapping->offset - mapping->start;
	}
}

static struct hot_function *function_of(struct section *section, const struct build *build,
					uint64_t offset)
{
	struct profile *profile = section->profile;
	struct str dso = field(section, DSO), sym = field(section, SYM);
	const uint64_t place[] = { (uintptr_t)build, build ? offset : 0 };
	bool added;

	section->text.len = 0;
	buf_add(&section->text, (struct str){ (const char *)place, sizeof place });
	buf_printf(&section->text, "%.*s\t%.*s", STR_ARG(dso), STR_ARG(sym));
	struct hot_function *function =
		dict_put(&profile->functions, buf_str(&section->text), &added);

	if (added)
		*function = (struct hot_function){ build, arena_copy(&profile->texts, dso),
						   arena_copy(&profile->texts, sym), offset };
	return function;
}

static void take_sample(struct section *section)
{
	struct profile *profile = section->profile;
	struct profile_event *event = section->last_event;
	struct amount amount = { 1 };
	bool added;

	if (!event || !str_equal(dict_key(&profile->events, event), field(section, EVENT)))
		event = section->last_event =
			dict_put(&profile->events, field(section, EVENT), NULL);
	if (!weight_parse(field(section, PERIOD), &amount.period))
		input_bad_value(section->input, section->at[PERIOD]);
	if (section->at[SAMPLES] >= 0 && !num_parse_u64(field(section, SAMPLES), &amount.samples))
		input_bad_value(section->input, section->at[SAMPLES]);
	if (!amount_add_checked(&profile->all, amount))
		input_fail(section->input, NUM_SUM_TOO_LARGE);
	amount_add(&event->total, amount);
	section->samples += amount.samples;
	if (!field(section, SYMOFF).len)
		return;
	struct hit_key key = { event };

	locate(section, &key);
	/* One build may run under two names, and generated code reuses its addresses. */
	section->key.len = 0;
	buf_add(&section->key, (struct str){ (const char *)&key, sizeof key });
	buf_add(&section->key, field(section, key.build ? DSO : SYM));
	struct hit *hit = dict_put(&profile->hits, buf_str(&section->key), &added);

	if (added) {
		uint64_t symoff = hex_field(section, SYMOFF);

		*hit = (struct hit){ function_of(section, key.build, key.offset - symoff), event,
				     symoff };
		array_push(&hit->function->hits, hit);
	}
	amount_add(&hit->amount, amount);
}

static void close_section(struct section *section, struct str end)
{
	if (section->is_open)
		quality_close_section(&section->profile->quality, end, section->samples);
	idmap_each(slot, &section->spaces) {
		ranges_free(slot->value);
		free(slot->value);
	}
	idmap_free(&section->spaces);
	buf_free(&section->key);
	buf_free(&section->text);
	*section = (struct section){ section->profile, section->input };
}

void profile_read(struct profile *profile, struct input *input)
{
	struct section section = { profile, input };

	*profile = (struct profile){ DICT_OF(struct profile_event), DICT_OF(struct build),
				     DICT_OF(struct hot_function), DICT_OF(struct hit) };
	quality_init(&profile->quality);
	for (enum item item; (item = input_next(input)) != ITEM_EOF;) {
		if (item == ITEM_RECORD)
			take_sample(&section);
		else if (item == ITEM_META)
			take_meta(&section, input_line(input));
		else if (item == ITEM_COLUMNS)
			take_columns(&section);
		else if (item == ITEM_SECTION)
			section.is_open = true;
		else if (item != ITEM_DRAINED)
			close_section(&section, item == ITEM_END ? input_line(input) : STR(""));
	}
	close_section(&section, STR(""));
}

struct amount profile_amount(const struct hot_function *function, const struct profile_event *event)
{
	struct amount sum = { 0 };

	array_each(hit, &function->hits)
		if ((*hit)->event == event)
			amount_add(&sum, (*hit)->amount);
	return sum;
}
