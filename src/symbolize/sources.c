#include "sources.h"

#include <errno.h>
#include <sys/param.h>

#include "base/file.h"
#include "common/stage.h"
#include "section.h"

enum { MOST_PROCESSES = 32, MOST_FILES = 1024, CHECK_EVERY = 4096 };
#define MOST_DWARF (UINT64_C(1) << 30)
#define MOST_ANSWERS (UINT64_C(32) << 20)

struct source {
	const struct build *build;
	struct debuginfo *info; /* NULL if the build has no DWARF */
	struct idmap answers; /* of struct source_place, by ELF address */
	struct arena arena;
	uint64_t last_use;
};

static void forget_answers(struct source *source)
{
	idmap_free(&source->answers);
	arena_free(&source->arena);
}

static void free_source(struct source *source)
{
	debuginfo_close(source->info);
	forget_answers(source);
	free(source);
}

void sources_sweep(struct sources *sources)
{
	struct idmap kept = { 0 };

	idmap_each(slot, &sources->by_build) {
		struct source *source = slot->value;

		if (build_survives_sweep(source->build))
			idmap_put(&kept, slot->id, source);
		else
			free_source(source);
	}
	idmap_free(&sources->by_build);
	sources->by_build = kept;
}

void sources_close(struct sources *sources)
{
	idmap_each(slot, &sources->by_build)
		free_source(slot->value);
	idmap_free(&sources->by_build);
}

/* The largest is allowed whatever it needs: to close it would only mean to read it again. */
static void make_room(struct section *section)
{
	struct sources *sources = &section->sources;
	size_t most = section->options->addr2line ? MIN(section->builds.most_open, MOST_PROCESSES)
						  : MOST_FILES;
	size_t open = 0, dwarf = 0, largest = 0, answers = 0;
	struct source *oldest = NULL;

	idmap_each(slot, &sources->by_build) {
		struct source *source = slot->value;

		if (!source->info)
			continue;
		open++;
		dwarf += debuginfo_memory(source->info);
		largest = MAX(largest, debuginfo_memory(source->info));
		answers += source->arena.size;
		if (!oldest || source->last_use < oldest->last_use)
			oldest = source;
	}
	if (answers > MOST_ANSWERS)
		idmap_each(slot, &sources->by_build)
			forget_answers(slot->value);
	if (oldest && (open > most || dwarf - largest > MOST_DWARF))
		free_source(idmap_remove(&sources->by_build, (uintptr_t)oldest->build));
}

static struct debuginfo *open_dwarf(struct section *section, const struct build *build)
{
	const struct options *options = section->options;
	AUTO_CLOSE int debug_fd = -1;
	AUTO_CLOSE int fd = builds_reopen(&section->builds, build, &debug_fd);
	struct debuginfo *info =
		fd < 0 ? NULL : debuginfo_open(fd, debug_fd, &options->search, options->addr2line);

	if (info || fd < 0 || debug_fd >= 0)
		return info;
	debug_fd =
		builds_fetch(&section->builds, DEBUGINFOD_DEBUG_FILE, str_of(build->identity.text));
	return debug_fd < 0 ? NULL
			    : debuginfo_open(fd, debug_fd, &options->search, options->addr2line);
}

static struct source *source_of(struct section *section, const struct build *build)
{
	struct sources *sources = &section->sources;

	if (++sources->look_ups % CHECK_EVERY == 0)
		make_room(section);
	struct source *source = idmap_get(&sources->by_build, (uintptr_t)build);

	if (!source) {
		make_room(section);
		source = xcalloc(1, sizeof *source);
		source->build = build;
		source->info = open_dwarf(section, build);
		idmap_put(&sources->by_build, (uintptr_t)build, source);
	}
	source->last_use = sources->look_ups;
	return source;
}

static struct str keep_path(struct arena *arena, struct str path, const struct options *options)
{
	return path.len ? arena_copy(arena, options->full_source_path ? path : str_basename(path))
			: path;
}

static struct source_place *keep(struct arena *arena, const struct source_place *found,
				 const struct options *options)
{
	struct source_place *kept = arena_alloc(arena, sizeof *kept);
	size_t count = found->call_count;
	struct inlined_call *calls = count ? arena_alloc(arena, count * sizeof *calls) : NULL;

	for (size_t i = 0; i < count; i++) {
		calls[i] = found->calls[i];
		calls[i].name = arena_copy(arena, calls[i].name);
		calls[i].call_site.file = keep_path(arena, calls[i].call_site.file, options);
	}
	*kept = (struct source_place){ calls,
				       count,
				       { keep_path(arena, found->line.file, options),
					 found->line.number },
				       keep_path(arena, found->function_file, options) };
	return kept;
}

const struct source_place *sources_find(struct section *section, const struct place *place)
{
	static const struct source_place nowhere;
	struct source *source = place->build ? source_of(section, place->build) : NULL;
	struct source_place found;
	struct err err;

	if (!source || !source->info)
		return &nowhere;
	struct source_place *kept = idmap_get(&source->answers, place->vaddr);

	if (kept)
		return kept;
	if (!debuginfo_find(source->info, place->vaddr, section->options->srcline, &found, &err)) {
		if (err.code != EPIPE)
			stage_die(&err);
		stage_warn_in(&section->output->buf, "%s: %s", place->build->path, err.text);
	}
	kept = keep(&source->arena, &found, section->options);
	idmap_put(&source->answers, place->vaddr, kept);
	return kept;
}
