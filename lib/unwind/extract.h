/* All that unwinding needs of an ELF file, copied out of it. */
#pragma once
#include "base/array.h"
#include "unwind/unwind.h"

/* The sections of the image. */
enum { IMAGE_NAMES = 1, IMAGE_EH_FRAME_HDR, IMAGE_EH_FRAME, IMAGE_DEBUG_FRAME, IMAGE_SECTIONS };

struct extract_segment {
	uint64_t offset, size, address;
};

/* Code that linkers write, often with no CFI. */
struct extract_stub {
	enum { STUB_FUNCTION, STUB_PLT, STUB_LAZY_PLT } kind;
	uint64_t start, end;
};

struct extract {
	enum unwind_arch arch;
	bool has_go;
	uint64_t entry;
	uint64_t sigreturn; /* the address of arm64's signal trampoline, in the vDSO; else 0 */
	ARRAY(struct extract_segment) segments; /* the executable ones */
	ARRAY(struct extract_stub) stubs;
	/* An ELF file of only the CFI sections, in the order in which libdw finds their index. */
	char *image;
	size_t image_size;
};

/* False for anything but a 64-bit ELF file of an architecture that we know. */
bool extract_read(struct extract *extract, int fd);
void extract_free(struct extract *extract);
