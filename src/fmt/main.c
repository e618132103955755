/* fmt and pmu-fmt: render a record stream. */
#include "common/stage.h"
#include "fmt/formats.h"
#include "fmt/handover.h"

int main(int argc, char **argv)
{
	bool has_short_name = str_is(str_basename(str_of(argv[0])), "fmt");
	static struct options options;
	static struct input input;

	/* Before stage_init, which changes signals and descriptors. */
	if (has_short_name)
		handover_prose(argc, argv);
	stage_init(has_short_name ? "fmt" : "pmu-fmt");
	options_parse(&options, argc, argv);
	input_open(&input, options.paths);
	if (options.format == FORMAT_TABLE)
		tables_run(&input, &options);
	else if (options.format == FORMAT_SEPARATED || options.format == FORMAT_JSON)
		exports_run(&input, &options);
	else
		stacks_run(&input, &options);
	input_finish(&input);
}
