/* LLVM's C interface has been the same for years, so any version serves, and no headers are needed.
 */
#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <stdio.h>

#include "disasm/backend.h"

enum { OLDEST_VERSION = 12, NEWEST_VERSION = 30 };
enum { OPTION_HEX_NUMBERS = 2, OPTION_OTHER_SYNTAX = 4 };

/* For arm64, LLVM decodes only the extensions that it is told of. */
#define ARM64_FEATURES "+v8.7a,+aes,+sha2,+sha3,+sm4,+fullfp16,+fp16fml,+mte,+sve2"

struct llvm {
	void *(*create)(const char *triple, const char *cpu, const char *features, void *, int,
			void *, void *);
	int (*set_options)(void *context, uint64_t options);
	size_t (*decode)(void *context, const void *bytes, uint64_t size, uint64_t address,
			 char *text, size_t room);
	void (*dispose)(void *context);
};

static void *open_newest(void)
{
	void *library = NULL;
	char name[32];

	for (int version = NEWEST_VERSION; !library && version >= OLDEST_VERSION; version--) {
		snprintf(name, sizeof name, version >= 18 ? "libLLVM-%d.so" : "libLLVM-%d.so.1",
			 version);
		library = dlopen(name, RTLD_LAZY);
		snprintf(name, sizeof name, "libLLVM.so.%d.1", version);
		library = library ?: dlopen(name, RTLD_LAZY);
	}
	return library;
}

static bool load(struct llvm *llvm, const char *target, struct err *err)
{
	static const char *const parts[] = { "TargetInfo", "TargetMC", "Disassembler" };
	static void *library;

	library = library ?: open_newest();
	if (!library)
		return fail(err, ENOENT, "libLLVM is not installed");
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		AUTO_FREE char *name = xasprintf("LLVMInitialize%s%s", target, parts[i]);
		void (*initialize)(void) = dlsym(library, name);

		if (!initialize)
			return fail(err, ENOTSUP, "this libLLVM was built without %s", target);
		initialize();
	}
	*llvm = (struct llvm){ dlsym(library, "LLVMCreateDisasmCPUFeatures"),
			       dlsym(library, "LLVMSetDisasmOptions"),
			       dlsym(library, "LLVMDisasmInstruction"),
			       dlsym(library, "LLVMDisasmDispose") };
	return true;
}

bool llvm_disassemble(const struct disasm_setup *setup, const struct code *code,
		      struct disassembly *out, struct err *err)
{
	bool is_arm64 = code->machine == EM_AARCH64, intel;
	struct llvm llvm;
	char text[256];

	if (!backend_check(setup, code, &intel, err) ||
	    !load(&llvm, is_arm64 ? "AArch64" : "X86", err))
		return false;
	void *context = llvm.create(is_arm64 ? "aarch64-linux-gnu" : "x86_64-linux-gnu", "",
				    is_arm64 ? ARM64_FEATURES : "", NULL, 0, NULL, NULL);

	if (!context)
		return fail(err, ENOTSUP, "it has no disassembler for this machine");
	/* One at a time, since a change of syntax forgets the other options. */
	if (intel)
		llvm.set_options(context, OPTION_OTHER_SYNTAX);
	llvm.set_options(context, OPTION_HEX_NUMBERS);
	for (size_t at; (at = disassembly_covered(out, code)) < code->bytes.len;) {
		size_t size = llvm.decode(context, code->bytes.ptr + at, code->bytes.len - at,
					  code->address + at, text, sizeof text);

		disassembly_add(out, code, size, str_of(size ? text : NULL));
	}
	llvm.dispose(context);
	return true;
}
