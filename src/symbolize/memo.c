#include "memo.h"

/* With its slot and its head in a dict. */
enum { ENTRY_OVERHEAD = 96, GAP_SIZE = 256 };

void memo_init(struct memo *memo, struct memo_account *account)
{
	*memo = (struct memo){ DICT_OF(struct answer), DICT_OF(struct str), .account = account };
}

void memo_clear(struct memo *memo)
{
	dict_free(&memo->answers);
	dict_free(&memo->frames);
	arena_free(&memo->texts);
	for (int basis = 0; basis < BASES; basis++)
		ranges_free(&memo->bases[basis]);
	memo->account->bytes -= memo->bytes;
	memo->account->epoch++;
	memo->bytes = 0;
}

static struct str keep(struct memo *memo, struct str text)
{
	if (!text.len)
		return STR("");
	memo->bytes += text.len + ENTRY_OVERHEAD;
	memo->account->bytes += text.len + ENTRY_OVERHEAD;
	return arena_copy(&memo->texts, text);
}

const struct answer *memo_add_answer(struct memo *memo, struct str ip, struct answer answer)
{
	struct answer *kept = dict_put(&memo->answers, ip, NULL);

	*kept = (struct answer){ keep(memo, answer.names), keep(memo, answer.extras),
				 answer.unnamed };
	return kept;
}

const struct str *memo_add_frame(struct memo *memo, struct str raw, struct str named)
{
	struct str *kept = dict_put(&memo->frames, raw, NULL);

	*kept = keep(memo, named);
	return kept;
}

void memo_rely_on(struct memo *memo, enum memo_basis basis, uint64_t start, uint64_t end)
{
	const struct range *known = ranges_find(&memo->bases[basis], start);

	if (!known || known->end < end)
		ranges_insert(&memo->bases[basis], (struct range){ start, end });
}

void memo_rely_on_gap(struct memo *memo, enum memo_basis basis, uint64_t address)
{
	uint64_t start = address - address % GAP_SIZE;

	memo_rely_on(memo, basis, start, start + GAP_SIZE ?: UINT64_MAX);
}

void memo_note_change(struct memo *memo, enum memo_basis basis, uint64_t start, uint64_t end)
{
	if (ranges_insert(&memo->bases[basis], (struct range){ start, end }))
		memo_clear(memo);
	else
		ranges_remove(&memo->bases[basis], start, end);
}
