#include <capstone/capstone.h>
#include <dlfcn.h>
#include <elf.h>
#include <errno.h>

#include "disasm/backend.h"

#define FUNCTION(library, name) ((typeof(name) *)dlsym(library, #name))

bool capstone_disassemble(const struct disasm_setup *setup, const struct code *code,
			  struct disassembly *out, struct err *err)
{
	/* Only the version of our headers, since the layout of an instruction differs among them.
	 */
	AUTO_FREE char *name = xasprintf("libcapstone.so.%d", CS_API_MAJOR);
	bool is_arm64 = code->machine == EM_AARCH64, intel;
	char text[256];
	csh handle;

	if (!backend_check(setup, code, &intel, err))
		return false;
	void *library = dlopen(name, RTLD_LAZY);

	if (!library)
		return fail(err, ENOENT, "%s is not installed", name);
	if (FUNCTION(library, cs_open)(is_arm64 ? CS_ARCH_ARM64 : CS_ARCH_X86,
				       is_arm64 ? CS_MODE_ARM : CS_MODE_64, &handle) != CS_ERR_OK)
		return fail(err, ENOTSUP, "it has no disassembler for this machine");
	if (!is_arm64 && !intel)
		FUNCTION(library, cs_option)(handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
	typeof(cs_disasm_iter) *decode = FUNCTION(library, cs_disasm_iter);
	cs_insn *decoded = FUNCTION(library, cs_malloc)(handle);

	for (size_t at; (at = disassembly_covered(out, code)) < code->bytes.len;) {
		const uint8_t *bytes = (const uint8_t *)code->bytes.ptr + at;
		size_t left = code->bytes.len - at;
		uint64_t address = code->address + at;

		if (decode(handle, &bytes, &left, &address, decoded)) {
			snprintf(text, sizeof text, "%s %s", decoded->mnemonic, decoded->op_str);
			disassembly_add(out, code, decoded->size, str_of(text));
		} else {
			disassembly_add(out, code, 0, STR(""));
		}
	}
	FUNCTION(library, cs_free)(decoded, 1);
	FUNCTION(library, cs_close)(&handle);
	return true;
}
