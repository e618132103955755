#include "import/recording.h"

#include <sys/param.h>

#include "base/num.h"
#include "stream/format.h"

enum { BUILD_ID_FIELD = 20, MISC_BUILD_ID_SIZE = 1 << 15, EVENT_TYPE_NAME = 64, UPDATE_NAME = 2 };

void recording_add_event(struct recording *recording, struct str attr, struct str ids)
{
	struct recorded_event *event = xcalloc(1, sizeof *event);

	memcpy(&event->attr, attr.ptr, MIN(attr.len, sizeof event->attr));
	array_push(&recording->events, event);
	for (struct cursor at = cursor_over(ids); at.left >= sizeof(uint64_t);)
		idmap_put(&recording->events_by_id, cursor_u64(&at), event);
}

struct recorded_event *recording_find_event(const struct recording *recording, struct str record)
{
	struct recorded_event *first = recording->events.items[0];
	uint64_t id;

	/* The records that perf makes up have an id of 0, and the first event's layout. */
	if (!record_peek_id(&first->attr, record, &id) || !id)
		return first;
	struct recorded_event *event = idmap_get(&recording->events_by_id, id);

	if (event)
		return event;
	return format_header(record).type == PERF_RECORD_SAMPLE ? NULL : first;
}

static void rename_event(struct recorded_event *event, struct str name)
{
	/* Once it has been written, a name is for good. */
	if (!name.len || event->stream.attr)
		return;
	free(event->name);
	event->name = str_dup(name);
}

static void take_event_names(struct recording *recording, struct cursor *at)
{
	uint32_t count = cursor_u32(at), attr_size = cursor_u32(at);

	for (uint32_t i = 0; i < count && !at->overrun; i++) {
		cursor_bytes(at, attr_size);
		uint32_t id_count = cursor_u32(at);
		struct str name = format_string(at);
		struct cursor ids = cursor_over(cursor_array(at, id_count, sizeof(uint64_t)));
		struct recorded_event *event =
			idmap_get(&recording->events_by_id, cursor_u64(&ids));

		if (event)
			rename_event(event, name);
		else if (count == recording->events.count)
			rename_event(recording->events.items[i], name);
	}
}

bool recording_take_event_update(struct recording *recording, struct str record)
{
	struct cursor at = format_body(record);
	uint64_t kind = cursor_u64(&at);
	struct recorded_event *event = idmap_get(&recording->events_by_id, cursor_u64(&at));

	if (event && kind == UPDATE_NAME)
		rename_event(event, cursor_text(&at, at.left));
	return !at.overrun;
}

static void put_copy(struct recording *recording, struct dict *dict, struct str key,
		     struct str value)
{
	dict->value_size = sizeof value;
	*(struct str *)dict_put(dict, key, NULL) = arena_copy(&recording->arena, value);
}

bool recording_take_event_types(struct recording *recording, struct str bytes)
{
	struct cursor at = cursor_over(bytes);

	while (at.left) {
		struct str config = cursor_bytes(&at, sizeof(uint64_t));
		struct str name = cursor_text(&at, MIN(at.left, EVENT_TYPE_NAME));

		if (name.len)
			put_copy(recording, &recording->names_by_config, config, name);
	}
	return !at.overrun;
}

/* Before perf told the size, it padded the ids of 8 and 16 bytes that linkers also make. */
static size_t unpadded_size(struct str id)
{
	size_t size = id.len;

	while (size && !id.ptr[size - 1])
		size--;
	return size ? MIN(roundup(size, 8), id.len) : 0;
}

bool recording_take_build_id(struct recording *recording, struct str record)
{
	uint16_t misc = format_header(record).misc, mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct cursor at = format_body(record);

	cursor_u32(&at); /* the machine: the host, or a guest's process */
	struct str id = cursor_bytes(&at, BUILD_ID_FIELD);
	size_t size = cursor_u32(&at) & 0xff;
	struct str path = cursor_text(&at, at.left);

	if (at.overrun)
		return false;
	id.len = misc & MISC_BUILD_ID_SIZE ? MIN(size, id.len) : unpadded_size(id);
	if (!id.len || mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
		return true;
	/* perf lists the kernel under the path of its vmlinux, where it has found one. */
	if (mode == PERF_RECORD_MISC_KERNEL && str_starts(str_basename(path), "vmlinu"))
		path = STR(STREAM_KERNEL_DSO);
	struct str known = recording_build_id(recording, path);

	/* Two builds at one path, as in two containers: nothing says which a mapping is of. */
	if (known.ptr && !str_equal(known, id))
		id.len = 0;
	put_copy(recording, &recording->build_ids, path, id);
	return true;
}

struct str recording_build_id(const struct recording *recording, struct str path)
{
	const struct str *id = dict_find(&recording->build_ids, path);

	return id ? *id : (struct str){ 0 };
}

static bool take_build_ids(struct recording *recording, struct str bytes)
{
	for (struct cursor at = cursor_over(bytes); at.left;) {
		if (at.left < sizeof(struct perf_event_header))
			return false;
		struct str record =
			cursor_bytes(&at, format_header((struct str){ at.at, at.left }).size);

		if (record.len < sizeof(struct perf_event_header) ||
		    !recording_take_build_id(recording, record))
			return false;
	}
	return true;
}

static void take_command_line(struct recording *recording, struct cursor *at)
{
	SCOPED(buf_free) struct buf line = { 0 };

	for (uint32_t left = cursor_u32(at); left && !at->overrun; left--) {
		AUTO_FREE char *word = str_dup(format_string(at));

		if (line.len)
			buf_add_char(&line, ' ');
		origin_quote_words((char *[]){ word, NULL }, &line);
	}
	if (!at->overrun)
		recording->origin.command_line = arena_copy(&recording->arena, buf_str(&line));
}

static void skip_strings(struct cursor *at)
{
	for (uint32_t left = cursor_u32(at); left && !at->overrun; left--)
		format_string(at);
}

/* It has grown twice, and each perf ends it where its own knowledge does. */
static void take_topology(struct recording *recording, struct cursor *at)
{
	struct topology *topology = &recording->origin.topology;

	skip_strings(at); /* the CPUs of each socket */
	skip_strings(at); /* and of each core */
	if (topology->count || at->left < 2 * sizeof(uint32_t) * recording->cpus_present)
		return;
	for (int cpu = 0; cpu < recording->cpus_present; cpu++) {
		int core = (int)cursor_u32(at), socket = (int)cursor_u32(at);

		array_push(topology, (struct cpu_place){ cpu, socket, .core = core });
	}
	if (at->left < sizeof(uint32_t) * (1 + topology->count))
		return;
	struct cursor dies = *at;

	skip_strings(&dies);
	array_each(place, topology) {
		int die = (int)cursor_u32(&dies);

		place->die = MAX(die, 0);
	}
}

static void take_nodes(struct recording *recording, struct cursor *at)
{
	for (uint32_t left = cursor_u32(at); left && !at->overrun; left--) {
		int node = (int)cursor_u32(at);
		struct cpuset cpus = { 0 };
		struct err no_cpus;

		cursor_array(at, 2, sizeof(uint64_t)); /* its memory, total and free */
		if (cpuset_parse(&cpus, format_string(at), &no_cpus))
			array_each(place, &recording->origin.topology)
				if (cpuset_has(&cpus, place->cpu))
					place->node = node;
	}
}

static void take_capabilities(struct recording *recording, struct cursor *at)
{
	for (uint32_t left = cursor_u32(at); left && !at->overrun; left--) {
		struct str name = format_string(at), value = format_string(at);

		if (str_is(name, "branches"))
			num_parse_u64(value, &recording->branch_depth);
	}
}

bool recording_take_feature(struct recording *recording, uint64_t feature, struct str bytes)
{
	struct origin *origin = &recording->origin;
	struct cursor at = cursor_over(bytes);

	switch (feature) {
	case FEATURE_TRACING_DATA:
		return tracing_parse(&recording->tracing, arena_copy(&recording->arena, bytes));
	case FEATURE_BUILD_ID:
		return take_build_ids(recording, bytes);
	case FEATURE_HOSTNAME:
		origin->host = arena_copy(&recording->arena, format_string(&at));
		break;
	case FEATURE_OSRELEASE:
		origin->kernel = arena_copy(&recording->arena, format_string(&at));
		break;
	case FEATURE_ARCH:
		origin->arch = arena_copy(&recording->arena, format_string(&at));
		break;
	case FEATURE_NRCPUS:
		recording->cpus_present = (int)(cursor_u32(&at) % (CPUSET_LIMIT + 1));
		origin->cpus = (int)(cursor_u32(&at) % (CPUSET_LIMIT + 1));
		break;
	case FEATURE_CMDLINE:
		take_command_line(recording, &at);
		break;
	case FEATURE_EVENT_DESC:
		take_event_names(recording, &at);
		break;
	case FEATURE_CPU_TOPOLOGY:
		take_topology(recording, &at);
		break;
	case FEATURE_NUMA_TOPOLOGY:
		take_nodes(recording, &at);
		break;
	case FEATURE_SAMPLE_TIME:
		recording->first_sample_ns = cursor_u64(&at);
		recording->last_sample_ns = cursor_u64(&at);
		break;
	case FEATURE_CPU_PMU_CAPS:
		take_capabilities(recording, &at);
		break;
	case FEATURE_PMU_CAPS:
		for (uint32_t left = cursor_u32(&at); left && !at.overrun; left--) {
			take_capabilities(recording, &at);
			format_string(&at); /* the PMU's name */
		}
		break;
	case FEATURE_CLOCK_DATA:
		cursor_array(&at, 2, sizeof(uint32_t)); /* a version, and the clock */
		origin->utc_ns = cursor_u64(&at);
		origin->time_ns = cursor_u64(&at);
		break;
	default:
		break;
	}
	return !at.overrun;
}

void recording_free(struct recording *recording)
{
	array_each(event, &recording->events) {
		transcript_event_close(&(*event)->stream);
		free((*event)->name);
		free(*event);
	}
	array_free(&recording->events);
	array_free(&recording->origin.topology);
	array_free(&recording->tracing.events);
	idmap_free(&recording->events_by_id);
	dict_free(&recording->build_ids);
	dict_free(&recording->names_by_config);
	arena_free(&recording->arena);
}
