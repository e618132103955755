#include "render/pprof.h"

#include <errno.h>
#include <limits.h>
#include <sys/param.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/num.h"
#include "render/perftools.pb-c.h"
#include "render/text.h"

/* Messages laid end to end read as one with all their fields, so each string, function, location
 * and sample is packed as it arises, in a profile of its own. */
struct packer {
	const struct profile *profile;
	struct buf packed, text;
	struct dict strings, mappings, functions, locations; /* sets, whose order gives the ids */
};

static void pack(struct packer *packer, const Perftools__Profile *part)
{
	char *into = buf_reserve(&packer->packed, perftools__profile__get_packed_size(part));

	packer->packed.len += perftools__profile__pack(part, (uint8_t *)into);
}

#define PACK_ONE(packer, field, value)                              \
	do {                                                        \
		Perftools__Profile part = PERFTOOLS__PROFILE__INIT; \
		typeof(*part.field) only = (value);                 \
		part.n_##field = 1;                                 \
		part.field = &only;                                 \
		pack(packer, &part);                                \
	} while (0)

static int64_t string_index(struct packer *packer, struct str spelt)
{
	bool added;
	const void *entry = dict_put(&packer->strings, spelt, &added);

	if (added) {
		packer->text.len = 0;
		text_add_name(&packer->text, spelt);
		PACK_ONE(packer, string_table, buf_text(&packer->text));
	}
	return dict_index(entry);
}

static uint64_t mapping_id(struct packer *packer, struct str dso)
{
	Perftools__Mapping mapping = PERFTOOLS__MAPPING__INIT;
	bool added;

	mapping.id = dict_index(dict_put(&packer->mappings, dso, &added)) + 1;
	if (added) {
		mapping.filename = string_index(packer, dso);
		/* Or pprof would name the frames again, from whatever file has this name. */
		mapping.has_functions = mapping.has_filenames = true;
		mapping.has_line_numbers = mapping.has_inline_frames = true;
		PACK_ONE(packer, mapping, &mapping);
	}
	return mapping.id;
}

static Perftools__Line line_of(struct packer *packer, const struct profile_frame *frame)
{
	Perftools__Function function = PERFTOOLS__FUNCTION__INIT;
	Perftools__Line line = PERFTOOLS__LINE__INIT;
	struct str file = frame->parts.location;
	const char *colon = file.len ? memrchr(file.ptr, ':', file.len) : NULL;
	bool added;

	if (colon && num_parse_u64(str_between(colon + 1, file.ptr + file.len), &line.line))
		file = str_between(file.ptr, colon);
	function.name = string_index(packer, frame->name);
	function.filename = line.line ? string_index(packer, file) : 0;
	int64_t key[] = { function.name, function.filename };

	function.id =
		1 + dict_index(dict_put(&packer->functions,
					(struct str){ (const char *)key, sizeof key }, &added));
	if (added)
		PACK_ONE(packer, function, &function);
	line.function_id = function.id;
	return line;
}

/* frames are a function, and then those inlined at one of its addresses. */
static uint64_t location_id(struct packer *packer, struct profile_frame *const *frames,
			    size_t count)
{
	Perftools__Location location = PERFTOOLS__LOCATION__INIT;
	struct str key = { (const char *)frames, count * sizeof *frames };
	bool added;

	location.id = dict_index(dict_put(&packer->locations, key, &added)) + 1;
	if (!added)
		return location.id;
	AUTO_FREE Perftools__Line *lines = xcalloc(count, sizeof *lines);
	AUTO_FREE Perftools__Line **pointers = xcalloc(count, sizeof *pointers);

	for (size_t i = 0; i < count; i++) {
		lines[i] = line_of(packer, frames[count - 1 - i]);
		pointers[i] = &lines[i];
	}
	location.mapping_id =
		frames[0]->parts.dso.len ? mapping_id(packer, frames[0]->parts.dso) : 0;
	location.n_line = count;
	location.line = pointers;
	PACK_ONE(packer, location, &location);
	return location.id;
}

static int64_t rounded(profile_weight weight)
{
	return (int64_t)(weight + 0.5L);
}

static void pack_sample(struct packer *packer, const struct profile_stack *stack)
{
	Perftools__Sample sample = PERFTOOLS__SAMPLE__INIT;
	size_t value_count = 2 * packer->profile->events.values.count, first = 0;

	while (stack->frames[first]->label.len)
		first++;
	AUTO_FREE uint64_t *ids = xcalloc(stack->count, sizeof *ids);
	AUTO_FREE int64_t *values = xcalloc(value_count, sizeof *values);
	AUTO_FREE Perftools__Label *labels = xcalloc(first + 1, sizeof *labels);
	AUTO_FREE Perftools__Label **pointers = xcalloc(first + 1, sizeof *pointers);

	for (size_t i = 0; i < first; i++) {
		perftools__label__init(&labels[i]);
		labels[i].key = string_index(packer, stack->frames[i]->label);
		labels[i].str = string_index(packer, stack->frames[i]->name);
		pointers[i] = &labels[i];
	}
	for (size_t end = stack->count, start = end; start-- > first;) {
		if (start > first && stack->frames[start]->parts.flags & FRAME_INLINED)
			continue;
		ids[sample.n_location_id++] =
			location_id(packer, &stack->frames[start], end - start);
		end = start;
	}
	values[2 * dict_index(stack->event)] = rounded(stack->samples);
	values[2 * dict_index(stack->event) + 1] = rounded(stack->weight);
	sample.location_id = ids;
	sample.n_value = value_count;
	sample.value = values;
	sample.n_label = first;
	sample.label = pointers;
	PACK_ONE(packer, sample, &sample);
}

static Perftools__ValueType pack_type(struct packer *packer, struct str name, struct str unit)
{
	Perftools__ValueType type = PERFTOOLS__VALUE_TYPE__INIT;

	type.type = string_index(packer, name);
	type.unit = string_index(packer, unit);
	PACK_ONE(packer, sample_type, &type);
	return type;
}

/* Returns the type of the weight. Servers know a CPU profile by the names "samples" and "cpu". */
static Perftools__ValueType pack_types(struct packer *packer, const struct profile_event *event)
{
	bool alone = packer->profile->events.values.count <= 1;
	struct str name = event->name.len ? event->name : STR("period");
	AUTO_FREE char *samples = xasprintf("%.*s_samples", (int)name.len, name.ptr);

	if (alone && (str_starts(name, "cpu-clock") || str_starts(name, "task-clock")))
		name = STR("cpu");
	pack_type(packer, alone ? STR("samples") : str_of(samples), STR("count"));
	return pack_type(packer, name,
			 str_is(event->unit, "ns") ? STR("nanoseconds")
			 : event->unit.len	   ? event->unit
						   : STR("count"));
}

static void pack_header(struct packer *packer, struct str warnings)
{
	const struct profile *profile = packer->profile;
	const struct profile_event *first = profile->events.values.count
						    ? profile->events.values.items[0]
						    : &(struct profile_event){ 0 };
	Perftools__Profile header = PERFTOOLS__PROFILE__INIT;

	string_index(packer, STR(""));
	Perftools__ValueType period_type = pack_types(packer, first);

	dict_each(struct profile_event, event, &profile->events)
		if (event != first)
			pack_types(packer, event);
	header.period_type = &period_type;
	header.period = first->samples ? rounded(first->weight / first->samples) : 0;
	header.default_sample_type = period_type.type;
	header.time_nanos = profile->start_ns;
	header.duration_nanos = profile->duration_ns;
	pack(packer, &header);
	for (struct str line; str_split(&warnings, '\n', &line) && line.len;)
		PACK_ONE(packer, comment, string_index(packer, line));
}

/* pprof takes the first mapping for the program: that of the heaviest stack which has one. */
static void pack_program(struct packer *packer)
{
	profile_weight heaviest = -1;
	struct str program = { 0 };

	dict_each(struct profile_stack, stack, &packer->profile->stacks) {
		for (uint32_t i = 0; stack->weight > heaviest && i < stack->count; i++) {
			struct str dso = stack->frames[i]->parts.dso;

			if (!dso.len || str_starts(dso, "[") || memmem(dso.ptr, dso.len, ".so", 3))
				continue;
			program = dso;
			heaviest = stack->weight;
		}
	}
	if (program.len)
		mapping_id(packer, program);
}

static bool gzip(struct str bytes, struct buf *out, struct err *err)
{
	enum { GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8 };
	z_stream stream = { .next_in = (const Bytef *)bytes.ptr, .avail_in = (uInt)bytes.len };

	if (bytes.len > INT_MAX)
		return fail(err, E2BIG, "the profile is larger than the 2 GiB that pprof can read");
	if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		return fail(err, ENOMEM, "cannot start zlib");
	stream.avail_out = (uInt)deflateBound(&stream, bytes.len);
	stream.next_out = (Bytef *)buf_reserve(out, stream.avail_out);
	int result = deflate(&stream, Z_FINISH);

	out->len += stream.total_out;
	deflateEnd(&stream);
	return result == Z_STREAM_END || fail(err, EIO, "cannot compress the profile");
}

bool pprof_write(const struct profile *profile, struct str warnings, struct buf *out,
		 struct err *err)
{
	struct packer packer = { profile };

	dict_each(struct profile_event, event, &profile->events)
		if (event->samples > INT64_MAX || event->weight > INT64_MAX)
			return fail(err, ERANGE, NUM_SUM_TOO_LARGE " in pprof's signed 64 bits");
	pack_header(&packer, warnings);
	pack_program(&packer);
	dict_each(struct profile_stack, stack, &profile->stacks)
		pack_sample(&packer, stack);
	bool written = gzip(buf_str(&packer.packed), out, err);

	buf_free(&packer.packed);
	buf_free(&packer.text);
	dict_free(&packer.strings);
	dict_free(&packer.mappings);
	dict_free(&packer.functions);
	dict_free(&packer.locations);
	return written;
}
