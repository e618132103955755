#include "sample.h"

#include <sys/param.h>

#include "base/num.h"
#include "branch.h"
#include "data.h"
#include "metadata.h"
#include "stream/escape.h"

#define INLINE inline __attribute__((always_inline))

/* Where the current record's addresses belong. */
struct origin {
	struct space *space;
	bool in_kernel;
};

/* The process of the last record, which holds until the next metadata line. */
struct recent {
	struct address_key pid;
	struct space *space;
};

static struct space *find_space(struct section *section)
{
	struct str text = input_field(section->input, section->layout.pid);
	uint64_t pid;

	if (!text.len)
		return section->stranger;
	if (!num_parse_u64(text, &pid) && !metadata_pid(text, &pid))
		input_bad_value(section->input, section->layout.pid);
	return idmap_get(&section->spaces, pid) ?: section->stranger;
}

static struct origin origin_of_odd_mode(struct section *section, struct space *space,
					struct str mode)
{
	if (str_is(mode, "h") || str_is(mode, "gu") || str_is(mode, "gk"))
		return (struct origin){ section->guest };
	if (mode.len)
		input_bad_value(section->input, section->layout.mode);
	uint64_t ip = 0;

	/* With no mode: on our machines, the upper half of the addresses is the kernel's. */
	num_parse_hex(input_field(section->input, section->layout.ip), &ip);
	return (struct origin){ space, ip >> 63 };
}

static INLINE struct origin origin_of(struct section *section, const struct fields *fields,
				      struct recent *recent)
{
	const struct layout *layout = &section->layout;
	struct str mode = layout->mode < 0 ? STR("") : fields_get(fields, layout->mode);
	struct str pid = fields_get(fields, layout->pid);
	struct address_key key = address_key_load(pid.ptr, MIN(pid.len, sizeof key));

	if (!recent->space || !address_key_equal(key, recent->pid) || pid.len > sizeof key)
		*recent = (struct recent){ key, find_space(section) };
	if (recent->space->late)
		space_advance(recent->space, section_time_ns(section));
	if (mode.len == 1 && (*mode.ptr == 'u' || *mode.ptr == 'k'))
		return (struct origin){ recent->space, *mode.ptr == 'k' };
	return origin_of_odd_mode(section, recent->space, mode);
}

/* Memoises the current record's names and extras, and returns the names. */
static const struct text *work_out(struct section *section, struct origin origin)
{
	struct str ip = input_field(section->input, section->layout.ip);
	struct memo *memo = section_memo(section, origin.space, origin.in_kernel);
	struct place place = place_unknown(LACK_ADDRESS);
	struct buf *text = &section->scratch;
	struct address_key key = { 0 };
	uint64_t address;

	if (address_key_of(ip, &key) && num_parse_hex(ip, &address))
		place = section_place(section, origin.space, address, origin.in_kernel);
	else if (ip.len)
		input_bad_value(section->input, section->layout.ip);
	text->len = 0;
	if (section->layout.adds_lines)
		spell_lines(&section->speller, &place, sources_find(section, &place), text);
	if (section->layout.adds_data) {
		buf_add_char(text, '\t');
		escape_text(text, spell_offset(&section->speller, &place, ip));
	}
	if (section->layout.adds_ids)
		spell_ids(&place, text);
	if (text->len)
		memo_add(memo, MEMO_EXTRAS, key, buf_str(text), 0);
	text->len = 0;
	spell_names(&section->speller, &place, text);
	return memo_add(
		memo, MEMO_NAMES, key, buf_str(text),
		place.lack ? lacks_unnamed(&section->lacks, place.dso, place.lack, place.file) : 0);
}

/* Waiting for slots and texts to come from memory is the largest cost of a flat run. The lines of a
 * busy thread are of one length, so the ips to come can be guessed at without parsing; a wrong
 * guess does no harm. */
static INLINE void prefetch(const struct section *section, const struct texts *table, struct str ip,
			    size_t line_length)
{
	enum { TEXT_AHEAD = 3, SLOT_AHEAD = 8 };

	if (lines_unread(&section->input->reader.lines).len < SLOT_AHEAD * line_length)
		return;
	__builtin_prefetch(texts_home(
		table, address_key_load(ip.ptr + 2 + SLOT_AHEAD * line_length, ip.len - 2)));
	__builtin_prefetch(texts_home(table, address_key_load(ip.ptr + 2 + TEXT_AHEAD * line_length,
							      ip.len - 2))
				   ->ptr);
}

static INLINE const struct text *names_for(struct section *section, const struct fields *fields,
					   struct origin origin)
{
	const struct memo *memo = section_memo(section, origin.space, origin.in_kernel);
	const struct text *names = NULL;
	struct address_key key;

	if (address_key_of(fields_get(fields, section->layout.ip), &key))
		names = texts_find(&memo->texts[MEMO_NAMES], key);
	if (!names)
		names = work_out(section, origin);
	else if (fields->count == (size_t)section->layout.ip + 1)
		prefetch(section, &memo->texts[MEMO_NAMES], fields_get(fields, section->layout.ip),
			 fields->line.len + 1);
	section->lacks.samples++;
	if (names->tag)
		lacks_count_unnamed(&section->lacks, names->tag);
	return names;
}

static INLINE void append_names(struct section *section, const struct fields *fields,
				struct recent *recent)
{
	struct text names = *names_for(section, fields, origin_of(section, fields, recent));
	struct str kept = { fields->line.ptr, (size_t)fields->cuts[section->layout.ip + 1] };
	struct buf *out = &section->output->buf;
	char *end = buf_reserve(out, kept.len + names.len + SCAN_WIDTH);

	out->len += kept.len + names.len + 1;
	end = copy_in_blocks(end, kept.ptr, kept.len);
	*copy_in_blocks(end, names.ptr, names.len) = '\n';
}

static void write_parts(struct section *section, const struct memo *memo, const struct text *names,
			const struct str values[PART_KINDS])
{
	struct buf *out = &section->output->buf;

	array_each(part, &section->layout.parts) {
		if (names && part->kind == PART_NAMES) {
			text_append(out, names);
		} else if (names && part->kind == PART_EXTRAS) {
			text_append(out, texts_probe(&memo->texts[MEMO_EXTRAS], names->key));
		} else {
			if (part != section->layout.parts.items)
				buf_add_char(out, '\t');
			buf_add(out, part->kind != PART_FIELDS
					     ? values[part->kind]
					     : fields_span(&section->input->reader.fields,
							   part->first, part->last));
		}
	}
	buf_add_char(out, '\n');
}

static uint64_t thread_of(const struct section *section)
{
	uint64_t tid = 0;

	if (section->layout.tid >= 0)
		num_parse_u64(input_field(section->input, section->layout.tid), &tid);
	return tid;
}

static void name_other_addresses(struct section *section, struct space *space,
				 struct str values[PART_KINDS])
{
	const struct layout *layout = &section->layout;

	if (values[PART_STACK].len)
		values[PART_STACK] =
			stack_name(section, space, thread_of(section), values[PART_STACK]);
	if (layout->branches >= 0) {
		branch_name_all(section, space, input_field(section->input, layout->branches),
				&section->branches);
		values[PART_BRANCHES] = buf_str(&section->branches);
	}
	if (layout->adds_data) {
		data_describe(section, space, &section->data);
		values[PART_DATA] = buf_str(&section->data);
	}
}

/* All is looked up before anything is written, because a look-up may flush the output or fail.
 * The ip comes last, because any other look-up may clear the memo that holds its names. */
static void rewrite(struct section *section, const struct fields *fields, struct recent *recent)
{
	const struct layout *layout = &section->layout;
	struct origin origin = layout->looks_up ? origin_of(section, fields, recent)
						: (struct origin){ section->stranger };
	struct str values[PART_KINDS] = { 0 };

	if (layout->rewrites_stack)
		values[PART_STACK] = fields_get(fields, layout->stack);
	if (layout->payload >= 0)
		values[PART_TRACE] = payload_decode(section);
	if (layout->adds_names)
		name_other_addresses(section, origin.space, values);
	else
		values[PART_STACK] = stack_limit(section, values[PART_STACK]);
	const struct text *names = layout->looks_up ? names_for(section, fields, origin) : NULL;

	if (!section->options->dump)
		write_parts(section, section_memo(section, origin.space, origin.in_kernel), names,
			    values);
}

enum item sample_name_run(struct section *section)
{
	struct input *input = section->input;
	struct recent recent = { 0 };
	enum item item;

	section_bound_memory(section);
	do {
		if (section->layout.only_appends)
			append_names(section, &input->reader.fields, &recent);
		else
			rewrite(section, &input->reader.fields, &recent);
		writer_commit(section->output);
	} while ((item = input_next(input)) == ITEM_RECORD);
	return item;
}
