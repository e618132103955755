#include "sample.h"

#include <sys/param.h>

#include "base/digits.h"
#include "base/num.h"
#include "branch.h"
#include "data.h"
#include "metadata.h"

#define INLINE inline __attribute__((always_inline))

/* Where the current record's addresses belong. */
struct origin {
	struct space *space;
	bool in_kernel;
};

enum { RECENT_BITS = 8 };

/* The processes of the last records, which hold until the next metadata line. */
struct recent {
	uint64_t pids[1 << RECENT_BITS]; /* the bytes of the field; 0 in a free slot */
	struct space *spaces[1 << RECENT_BITS];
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

static INLINE struct space *space_of(struct section *section, struct str pid, struct recent *recent)
{
	uint64_t key;

	memcpy(&key, pid.ptr, sizeof key);
	key &= pid.len < sizeof key ? ~(UINT64_MAX << 8 * pid.len) : 0;
	size_t slot = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS);

	if (!key || recent->pids[slot] != key) {
		recent->pids[slot] = key;
		recent->spaces[slot] = find_space(section);
	}
	return recent->spaces[slot];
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
	struct space *space = space_of(section, fields_get(fields, layout->pid), recent);

	if (space->late)
		space_advance(space, section_time_ns(section));
	if (mode.len == 1 && (*mode.ptr == 'u' || *mode.ptr == 'k'))
		return (struct origin){ space, *mode.ptr == 'k' };
	return origin_of_odd_mode(section, space, mode);
}

/* Memoises the current record's names and extras, and returns the names. */
static const struct text *work_out(struct section *section, const struct place *place,
				   struct spot spot)
{
	struct buf *text = &section->scratch;

	text->len = 0;
	if (section->layout.adds_lines)
		spell_lines(&section->speller, place, sources_find(section, place), text);
	if (section->layout.adds_ids)
		spell_ids(place, text);
	if (text->len)
		memo_add(spot, MEMO_EXTRAS, buf_str(text), 0);
	text->len = 0;
	spell_names(&section->speller, place, text);
	return memo_add(
		spot, MEMO_NAMES, buf_str(text),
		place->lack ? lacks_unnamed(&section->lacks, place->dso, place->lack, place->file)
			    : 0);
}

/* The names of the current record, and where its extras are. */
struct answer {
	const struct text *names;
	struct spot spot;
};

static struct answer answer_without_ip(struct section *section)
{
	struct place place = place_unknown(LACK_ADDRESS);
	struct spot spot = { &section->addressless };

	if (input_field(section->input, section->layout.ip).len)
		input_bad_value(section->input, section->layout.ip);
	return (struct answer){ memo_find(spot, MEMO_NAMES) ?: work_out(section, &place, spot),
				spot };
}

static const struct text *names_of_new(struct section *section, struct origin origin, uint64_t ip,
				       struct spot spot)
{
	struct place place = section_place(section, origin.space, ip, origin.in_kernel);

	return work_out(section, &place, spot);
}

static INLINE struct answer answer_for(struct section *section, const struct fields *fields,
				       struct origin origin)
{
	struct answer answer;
	uint64_t ip;

	if (digits_get_hex(fields_get(fields, section->layout.ip), &ip)) {
		answer.spot = section_spot(section, origin.space, ip, origin.in_kernel);
		answer.names = memo_find(answer.spot, MEMO_NAMES)
				       ?: names_of_new(section, origin, ip, answer.spot);
	} else {
		answer = answer_without_ip(section);
	}
	section->lacks.samples++;
	if (answer.names->tag)
		lacks_count_unnamed(&section->lacks, answer.names->tag);
	return answer;
}

static INLINE void append_names(struct section *section, const struct fields *fields,
				struct recent *recent)
{
	const struct text *names =
		answer_for(section, fields, origin_of(section, fields, recent)).names;
	size_t kept = (size_t)fields->cuts[section->layout.ip + 1], added = names->len;
	struct buf *out = &section->output->buf;
	char *end = buf_reserve(out, kept + added + SCAN_WIDTH);

	out->len += kept + added + 1;
	end = copy_in_blocks(end, fields->line.ptr, kept);
	*copy_in_blocks(end, names->bytes, added) = '\n';
}

/* sym+symoff, or the ip where there is no function. */
static void write_instruction(const struct section *section, const struct text *names,
			      struct buf *out)
{
	struct str symoff = { names->bytes + 1, names->len - 1 }, dso, sym;

	str_split(&symoff, '\t', &dso);
	str_split(&symoff, '\t', &sym);
	buf_add_char(out, '\t');
	if (!symoff.len) {
		buf_add(out, input_field(section->input, section->layout.ip));
		return;
	}
	buf_add(out, sym);
	buf_add_char(out, '+');
	buf_add(out, symoff);
}

static void write_parts(struct section *section, struct answer answer,
			const struct str values[PART_KINDS])
{
	struct buf *out = &section->output->buf;

	array_each(part, &section->layout.parts) {
		if (answer.names && part->kind == PART_NAMES) {
			text_append(out, answer.names);
		} else if (answer.names && part->kind == PART_EXTRAS) {
			text_append(out, memo_find(answer.spot, MEMO_EXTRAS));
		} else if (answer.names && part->kind == PART_INSTRUCTION) {
			write_instruction(section, answer.names, out);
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

static void name_other_addresses(struct section *section, struct space *space,
				 struct str values[PART_KINDS])
{
	const struct layout *layout = &section->layout;

	if (values[PART_STACK].len)
		values[PART_STACK] = stack_name(section, space, values[PART_STACK]);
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
	struct answer answer =
		layout->looks_up ? answer_for(section, fields, origin) : (struct answer){ 0 };

	if (!section->options->dump)
		write_parts(section, answer, values);
}

enum item sample_name_run(struct section *section)
{
	struct input *input = section->input;
	struct recent recent;
	enum item item;

	memset(recent.pids, 0, sizeof recent.pids);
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
