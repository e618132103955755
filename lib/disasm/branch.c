#include "disasm/branch.h"

#include <elf.h>

#include "base/cursor.h"

size_t branch_x86_prefixes(struct str bytes)
{
	static const uint8_t legacy[] = { 0xf0, 0xf2, 0xf3, 0x26, 0x2e, 0x36,
					  0x3e, 0x64, 0x65, 0x66, 0x67 };
	size_t count = 0;

	while (count < bytes.len && (memchr(legacy, bytes.ptr[count], sizeof legacy) ||
				     (bytes.ptr[count] & 0xf0) == 0x40))
		count++;
	return count;
}

static bool x86_distance(struct str bytes, int64_t *distance)
{
	struct cursor at = cursor_over(bytes);

	cursor_bytes(&at, branch_x86_prefixes(bytes));
	uint8_t opcode = cursor_u8(&at);

	if (opcode == 0xeb || (opcode & 0xf0) == 0x70 || (opcode & 0xfc) == 0xe0)
		*distance = (cursor_u8(&at) ^ 0x80) - 0x80;
	else if (opcode == 0xe8 || opcode == 0xe9 ||
		 (opcode == 0x0f && (cursor_u8(&at) & 0xf0) == 0x80))
		*distance = (int32_t)cursor_u32(&at);
	else
		return false;
	*distance += (int64_t)bytes.len;
	return !at.overrun && !at.left;
}

static bool arm64_distance(struct str bytes, int64_t *distance)
{
	static const struct {
		uint32_t mask, value;
		int lowest_bit, width;
	} forms[] = {
		{ 0x7c000000, 0x14000000, 0, 26 }, /* b, bl */
		{ 0xff000000, 0x54000000, 5, 19 }, /* b.cond */
		{ 0x7e000000, 0x34000000, 5, 19 }, /* cbz, cbnz */
		{ 0x7e000000, 0x36000000, 5, 14 }, /* tbz, tbnz */
	};
	struct cursor at = cursor_over(bytes);
	uint32_t word = cursor_u32(&at);

	for (size_t i = 0; i < COUNT_OF(forms); i++) {
		if ((word & forms[i].mask) != forms[i].value)
			continue;
		int64_t sign = INT64_C(1) << (forms[i].width - 1);

		*distance = 4 * (((word >> forms[i].lowest_bit & (2 * sign - 1)) ^ sign) - sign);
		return true;
	}
	return false;
}

void branch_decode(unsigned machine, struct instruction *instruction)
{
	int64_t distance = 0;

	instruction->has_target =
		(machine == EM_X86_64 && x86_distance(instruction->bytes, &distance)) ||
		(machine == EM_AARCH64 && arm64_distance(instruction->bytes, &distance));
	instruction->target = instruction->address + distance;
}
