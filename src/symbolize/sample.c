#include "sample.h"

#include "base/num.h"
#include "metadata.h"

/* Where the current record's addresses belong. */
struct origin {
	struct space *space;
	bool in_kernel;
};

static struct space *space_of_odd_pid(struct section *section)
{
	struct str text = input_field(section->input, section->layout.pid);
	uint64_t pid;

	if (!text.len)
		return NULL;
	if (!metadata_pid(text, &pid))
		input_bad_value(section->input, section->layout.pid);
	return idmap_get(&section->spaces, pid);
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

static inline struct origin origin_of(struct section *section)
{
	const struct layout *layout = &section->layout;
	struct str mode = layout->mode < 0 ? STR("") : input_field(section->input, layout->mode);
	uint64_t pid;
	struct space *space = (num_parse_u64(input_field(section->input, layout->pid), &pid)
				       ? idmap_get(&section->spaces, pid)
				       : space_of_odd_pid(section))
				      ?: section->stranger;

	if (space->late)
		space_advance(space, section_time_ns(section));
	if (mode.len == 1 && (*mode.ptr == 'u' || *mode.ptr == 'k'))
		return (struct origin){ space, *mode.ptr == 'k' };
	return origin_of_odd_mode(section, space, mode);
}

static const struct answer *work_out(struct section *section, struct origin origin, struct str ip)
{
	struct place place = place_unknown(LACK_ADDRESS);
	struct buf *text = &section->scratch;
	uint64_t address;

	if (str_starts(ip, "0x") && num_parse_hex(ip, &address))
		place = section_place(section, origin.space, address, origin.in_kernel);
	else if (ip.len)
		input_bad_value(section->input, section->layout.ip);
	text->len = 0;
	spell_names(&section->speller, &place, text);
	size_t names_length = text->len;

	if (section->layout.adds_lines)
		spell_lines(&section->speller, &place, sources_find(section, &place), text);
	if (section->layout.adds_ids)
		spell_ids(&place, text);
	struct answer answer = { { text->data, names_length },
				 { text->data + names_length, text->len - names_length } };

	if (place.lack)
		answer.unnamed =
			quality_unnamed(&section->quality, place.dso, place.lack, place.file);
	return memo_add_answer(section_memo(section, origin.space, origin.in_kernel), ip, answer);
}

static inline const struct answer *answer_for(struct section *section, struct origin origin)
{
	struct str ip = input_field(section->input, section->layout.ip);
	const struct answer *answer =
		dict_find(&section_memo(section, origin.space, origin.in_kernel)->answers, ip)
			?: work_out(section, origin, ip);

	section->quality.samples++;
	if (answer->unnamed)
		++*answer->unnamed;
	return answer;
}

static inline void append_names(struct section *section)
{
	struct str names = answer_for(section, origin_of(section))->names;
	struct str kept = fields_span(&section->input->reader.fields, 0, section->layout.ip);
	struct buf *out = &section->output->buf;
	char *end = buf_reserve(out, kept.len + names.len + 1);

	end = mempcpy(mempcpy(end, kept.ptr, kept.len), names.ptr, names.len);
	*end = '\n';
	out->len += kept.len + names.len + 1;
}

static void write_parts(struct section *section, const struct answer *answer, struct str stack)
{
	struct buf *out = &section->output->buf;

	array_each(part, &section->layout.parts) {
		if (part->kind == PART_NAMES || part->kind == PART_EXTRAS) {
			buf_add(out, part->kind == PART_NAMES ? answer->names : answer->extras);
			continue;
		}
		if (part != section->layout.parts.items)
			buf_add_char(out, '\t');
		buf_add(out, part->kind == PART_STACK ? stack
						      : fields_span(&section->input->reader.fields,
								    part->first, part->last));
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

/* All is looked up before anything is written, because a look-up may flush the output or fail.
 * The stack comes first, because naming it may clear the memo that holds the answer. */
static void rewrite(struct section *section)
{
	static const struct answer nothing;
	const struct layout *layout = &section->layout;
	struct origin origin = layout->looks_up ? origin_of(section) : (struct origin){ 0 };
	struct str stack =
		layout->rewrites_stack ? input_field(section->input, layout->stack) : STR("");

	if (stack.len)
		stack = layout->adds_names
				? stack_name(section, origin.space, thread_of(section), stack)
				: stack_limit(section, stack);
	const struct answer *answer = origin.space ? answer_for(section, origin) : &nothing;

	if (!section->options->dump)
		write_parts(section, answer, stack);
}

enum item sample_name_run(struct section *section)
{
	enum item item;

	section_bound_memory(section);
	do {
		if (section->layout.only_appends)
			append_names(section);
		else
			rewrite(section);
		writer_commit(section->output);
	} while ((item = input_next(section->input)) == ITEM_RECORD);
	return item;
}
