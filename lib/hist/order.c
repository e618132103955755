/* A node's place is a string of 64-bit words, and the sort takes one word at a time, so that it
 * visits each node once for each word. A million rows, most of them tied in weight, would take a
 * comparison sort twenty cache misses each. */
#include "hist/order.h"

#include <endian.h>
#include <sys/param.h>

enum { FIGURE_WORDS = 5, FEW = 48, WORD = sizeof(uint64_t) };

struct item {
	uint64_t word;
	struct report_node *node;
	const struct str *keys; /* as bytes that sort as the keys do */
};

struct sorter {
	const struct report_spec *spec;
	struct item *items, *spare;
	struct arena keys;
};

static void sort_few(struct item *items, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		struct item item = items[i];
		size_t at = i;

		for (; at && items[at - 1].word > item.word; at--)
			items[at] = items[at - 1];
		items[at] = item;
	}
}

/* Stable: a radix sort on the highest eight bits in which the words differ, and so on down. */
static void sort_by_word(struct item *items, struct item *spare, size_t count)
{
	size_t ends[257] = { 0 };
	uint64_t differences = 0;

	for (size_t i = 1; i < count; i++)
		differences |= items[i].word ^ items[0].word;
	if (!differences)
		return;
	int shift = MAX(56 - __builtin_clzll(differences), 0);

	for (size_t i = 0; i < count; i++)
		ends[(items[i].word >> shift & 255) + 1]++;
	for (size_t digit = 1; digit < 256; digit++)
		ends[digit] += ends[digit - 1];
	for (size_t i = 0; i < count; i++)
		spare[ends[items[i].word >> shift & 255]++] = items[i];
	memcpy(items, spare, count * sizeof *items);
	for (size_t digit = 0, start = 0; digit < 256; start = ends[digit++]) {
		if (ends[digit] - start <= FEW)
			sort_few(items + start, ends[digit] - start);
		else
			sort_by_word(items + start, spare, ends[digit] - start);
	}
}

static uint64_t figure_word(const struct report_spec *spec, const struct report_node *node,
			    size_t level)
{
	weight_t period = tally_period(node->self);
	weight_t first = spec->order == ORDER_CHILDREN	? node->children
			 : spec->order == ORDER_SAMPLES ? node->self->samples
							: period;
	const uint64_t words[FIGURE_WORDS] = { (uint64_t)(first >> 64), (uint64_t)first,
					       (uint64_t)(period >> 64), (uint64_t)period,
					       node->self->samples };

	return ~words[level];
}

static uint64_t key_word(struct str keys, size_t offset)
{
	uint64_t word = 0;

	if (offset + WORD <= keys.len)
		memcpy(&word, keys.ptr + offset, WORD);
	else if (offset < keys.len)
		memcpy(&word, keys.ptr + offset, keys.len - offset);
	return be64toh(word);
}

/* False if all the items have run out of words. */
static bool load_words(const struct sorter *sorter, struct item *items, size_t count, size_t level)
{
	bool has_words = level < FIGURE_WORDS;

	for (struct item *item = items; item < items + count; item++) {
		if (level < FIGURE_WORDS) {
			item->word = figure_word(sorter->spec, item->node, level);
		} else {
			item->word = key_word(*item->keys, (level - FIGURE_WORDS) * WORD);
			has_words |= item->keys->len > (level - FIGURE_WORDS) * WORD;
		}
	}
	return has_words;
}

/* Only the smaller runs of ties recurse, so the depth is logarithmic however long the keys are. */
static void sort_from(const struct sorter *sorter, struct item *items, size_t count, size_t level)
{
	for (; count > 1 && load_words(sorter, items, count, level); level++) {
		struct item *most = NULL;
		size_t most_count = 0;

		if (count <= FEW)
			sort_few(items, count);
		else
			sort_by_word(items, sorter->spare, count);
		for (size_t start = 0, end = 0; start < count; start = end) {
			while (end < count && items[end].word == items[start].word)
				end++;
			if (end - start > count / 2) {
				most = items + start;
				most_count = end - start;
			} else {
				sort_from(sorter, items + start, end - start, level + 1);
			}
		}
		items = most;
		count = most_count;
	}
}

/* A word that sorts as the value does; 0 for what is no number. Rounding may tie large ones. */
static uint64_t number_word(struct str value, enum column_type type)
{
	uint64_t word = 0;
	double real = 0;

	if (type == COLUMN_HEX)
		return num_parse_hex(value, &word) ? word : 0;
	if (type == COLUMN_TIME && num_parse_seconds(value, &word))
		return word;
	if (num_parse_u64(value, &word))
		real = (double)word;
	else if (!num_parse_real(value, &real))
		return 0;
	memcpy(&word, &real, sizeof word);
	return word >> 63 ? ~word : word | UINT64_C(1) << 63;
}

static const struct str *sortable_keys(struct sorter *sorter, const struct columns *columns,
				       const struct report_node *node, struct buf *scratch)
{
	struct str keys = report_keys(node), *copy = arena_alloc(&sorter->keys, sizeof *copy),
		   value;

	scratch->len = 0;
	for (size_t i = 0; str_split(&keys, '\t', &value); i++) {
		if (columns->items[i].type != COLUMN_TEXT) {
			uint64_t word = htobe64(number_word(value, columns->items[i].type));

			buf_add(scratch, (struct str){ (const char *)&word, sizeof word });
		}
		buf_add(scratch, value);
		buf_add_char(scratch, '\t');
	}
	*copy = arena_copy(&sorter->keys, buf_str(scratch));
	return copy;
}

static struct sorter sorter_open(const struct report *report, struct report_node **nodes,
				 size_t count)
{
	struct sorter sorter = { report->spec, xreallocarray(NULL, count, sizeof(struct item)),
				 xreallocarray(NULL, count, sizeof(struct item)) };

	for (size_t i = 0; i < count; i++)
		sorter.items[i] = (struct item){ 0, nodes[i], &nodes[i]->text };
	return sorter;
}

static void sorter_close(struct sorter *sorter, struct report_node **nodes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		nodes[i] = sorter->items[i].node;
	free(sorter->items);
	free(sorter->spare);
	arena_free(&sorter->keys);
}

void order_by_weight(const struct report *report, struct report_node **nodes, size_t count)
{
	const struct columns *columns = &report->hist->keys;
	SCOPED(buf_free) struct buf scratch = { 0 };
	bool has_numbers = false;

	if (count < 2)
		return;
	struct sorter sorter = sorter_open(report, nodes, count);

	array_each(column, columns)
		has_numbers |= column->type != COLUMN_TEXT;
	/* Text alone sorts as it stands, since a TAB is below every byte of a value. */
	for (size_t i = 0; has_numbers && i < count; i++)
		sorter.items[i].keys = sortable_keys(&sorter, columns, nodes[i], &scratch);
	sort_from(&sorter, sorter.items, count, 0);
	sorter_close(&sorter, nodes, count);
}

/* 2027-01-02 as 20270102. */
static uint64_t date_word(struct str date)
{
	uint64_t word = 0;

	for (size_t i = 0; i < date.len; i++)
		if (date.ptr[i] != '-')
			word = word * 10 + (uint64_t)(date.ptr[i] - '0');
	return word;
}

void order_by_time(const struct report *report, struct report_node **nodes, size_t count)
{
	const struct columns *columns = &report->hist->keys;

	if (count < 2 || !columns->count)
		return;
	const struct column *first = &columns->items[0];
	bool is_date = strcmp(first->name, "date") == 0;

	if (!is_date && (strcmp(first->name, "time") != 0 || first->type == COLUMN_TEXT))
		return;
	struct sorter sorter = sorter_open(report, nodes, count);

	for (struct item *item = sorter.items; item < sorter.items + count; item++) {
		struct str keys = report_keys(item->node), value = { 0 };

		str_split(&keys, '\t', &value);
		if (!is_date)
			item->word = number_word(value, first->type);
		else if (value.len == strlen("YYYY-MM-DD") && value.ptr[4] == '-')
			item->word = date_word(value);
	}
	sort_by_word(sorter.items, sorter.spare, count);
	sorter_close(&sorter, nodes, count);
}
