/* CFI that would make libdw greedy, in sections built by hand. */
#include "unwind/vet.h"

#include <dwarf.h>

#include "records.h"
#include "unit.h"

enum { INDEX_ADDRESS = 0x1000, ENTRIES_ADDRESS = 0x2000, CODE = 0x3000 };

static const unsigned char ident[EI_NIDENT] = { [EI_CLASS] = ELFCLASS64, [EI_DATA] = ELFDATA2LSB };

/* A CIE, and an FDE that uses it. Returns the FDE's offset. */
static uint32_t add_function(struct buf *out, struct str initial, struct str program)
{
	struct str common = STR("\1zR\0\1\x78\x10\1\x1b");
	size_t start = out->len;

	ADD_WORDS(out, PAIR(4 + common.len + initial.len, 0));
	buf_add(out, common);
	buf_add(out, initial);
	size_t function = out->len;

	ADD_WORDS(out, PAIR(13 + program.len, function + 4 - start), PAIR(0, 16));
	buf_add_char(out, 0);
	buf_add(out, program);
	return (uint32_t)function;
}

static bool allows(struct str initial, struct str program)
{
	SCOPED(buf_free) struct buf section = { 0 };

	add_function(&section, initial, program);
	Elf_Data data = { .d_buf = section.data, .d_size = section.len };

	return vet_allows(&(struct vet){ ident, &data, true }, CODE);
}

#define MODEST STR("\x0c\x07\x08\x90\x01\x41\x0a\x0e\x10\x0b\x05\x60\x02\x0f\x02\x07\xff")
#define REGISTER_100_MILLION STR("\x07\x80\xc2\xd7\x2f")

TEST(a_high_register_is_refused_wherever_it_stands)
{
	assert_true(allows(MODEST, MODEST));
	assert_false(allows(MODEST, REGISTER_100_MILLION));
	assert_false(allows(REGISTER_100_MILLION, MODEST));
	assert_false(allows(MODEST, STR("\x05\x01")));
}

TEST(remembered_states_are_bounded_by_depth_and_not_by_number)
{
	SCOPED(buf_free) struct buf program = { 0 };

	for (int i = 0; i < 1000; i++)
		buf_add(&program, STR("\x0a\x0b"));
	assert_true(allows(MODEST, buf_str(&program)));
	buf_add_repeated(&program, DW_CFA_remember_state, 1000);
	assert_false(allows(MODEST, buf_str(&program)));
}

TEST(with_an_index_a_greedy_entry_costs_only_its_own_function)
{
	SCOPED(buf_free) struct buf section = { 0 };
	SCOPED(buf_free) struct buf index = { 0 };
	const uint32_t entries = ENTRIES_ADDRESS - INDEX_ADDRESS, code = CODE - INDEX_ADDRESS;
	uint32_t good = add_function(&section, MODEST, MODEST);
	uint32_t bad = add_function(&section, MODEST, REGISTER_100_MILLION);
	Elf_Data data = { .d_buf = section.data, .d_size = section.len };
	struct vet vet = { ident, &data, true };

	ADD_WORDS(&index, PAIR(0x3b031b01, entries - 4));
	buf_add(&index, STR("\2\0\0\0"));
	size_t rows = index.len;

	ADD_WORDS(&index, PAIR(code + 16, entries + bad), PAIR(code, entries + good));
	assert_false(vet_take_index(&vet, buf_str(&index), INDEX_ADDRESS, ENTRIES_ADDRESS));
	index.len = rows;
	ADD_WORDS(&index, PAIR(code, entries + good), PAIR(code + 16, entries + bad));
	assert_true(vet_take_index(&vet, buf_str(&index), INDEX_ADDRESS, ENTRIES_ADDRESS));
	assert_true(vet_allows(&vet, CODE + 15));
	assert_false(vet_allows(&vet, CODE + 16));
}

RUN_TESTS(cmocka_unit_test(a_high_register_is_refused_wherever_it_stands),
	  cmocka_unit_test(remembered_states_are_bounded_by_depth_and_not_by_number),
	  cmocka_unit_test(with_an_index_a_greedy_entry_costs_only_its_own_function))
