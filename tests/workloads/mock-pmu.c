/* Built with -shared and preloaded, it stands in for a hardware PMU: misses become alignment
 * faults, of which there are none, and other hardware and cache events become page faults. */
#include <dlfcn.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_miss(const struct perf_event_attr *attr)
{
	if (attr->type == PERF_TYPE_HW_CACHE)
		return attr->config >> 16 & 1;
	return (__u32)attr->config == PERF_COUNT_HW_BRANCH_MISSES ||
	       (__u32)attr->config == PERF_COUNT_HW_CACHE_MISSES;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's is reserved */
long syscall(long number, ...)
{
	long (*real)(long, ...) = dlsym(RTLD_NEXT, "syscall");
	struct perf_event_attr attr;
	long words[6];
	va_list args;

	va_start(args, number);
	for (int i = 0; i < 6; i++)
		words[i] = va_arg(args, long);
	va_end(args);
	if (number == SYS_perf_event_open) {
		attr = *(struct perf_event_attr *)words[0];
		words[0] = (long)&attr;
		if (attr.type == PERF_TYPE_HARDWARE || attr.type == PERF_TYPE_HW_CACHE) {
			attr.config = is_miss(&attr) ? PERF_COUNT_SW_ALIGNMENT_FAULTS
						     : PERF_COUNT_SW_PAGE_FAULTS;
			attr.type = PERF_TYPE_SOFTWARE;
		}
	}
	return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
