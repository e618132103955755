#include "memo.h"

void memo_init(struct memo *memo, struct memo_account *account)
{
	*memo = (struct memo){ .account = account };
}

void memo_clear(struct memo *memo)
{
	for (int kind = 0; kind < MEMO_KINDS; kind++)
		texts_free(&memo->texts[kind]);
	for (int basis = 0; basis < BASES; basis++)
		ranges_free(&memo->bases[basis]);
	memo->account->bytes -= memo->bytes;
	memo->account->epoch++;
	memo->bytes = 0;
	memo->clears++;
}

const struct text *memo_add(struct spot spot, enum memo_kind kind, struct str text, uint32_t tag)
{
	struct memo *memo = spot.memo;
	size_t before = texts_memory(&memo->texts[kind]);
	const struct text *kept = texts_put(&memo->texts[kind], spot.key, text, tag);
	size_t growth = texts_memory(&memo->texts[kind]) - before;

	memo->bytes += growth;
	memo->account->bytes += growth;
	return kept;
}
