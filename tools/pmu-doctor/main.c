// SPDX-License-Identifier: GPL-2.0-only
/* pmu-doctor: find out why perf has no hardware counters, and mend it. */
#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "lib/file.h"

static const char usage[] =
	"usage: pmu-doctor [--json]                 examine this machine\n"
	"       pmu-doctor check [--json] FILE...   examine device trees or ACPI tables\n"
	"                  [--kernel VERSION] [--arch arm|arm64]\n"
	"       pmu-doctor fix [FILE] -o OUT        mend one; by default this machine's\n"
	"                  [--irq LINE] [--spe ppi:N] [--trbe ppi:N] [--tree N]\n"
	"                  [--kernel VERSION] [--arch arm|arm64]\n"
	"       pmu-doctor explain -- COMMAND...    say why its perf_event_open calls fail\n"
	"       pmu-doctor trace [--json]           say why instruction trace will not record\n"
	"                  [-e EVENT] [--root FOLDER]\n"
	"       pmu-doctor --version\n"
	"\n"
	"FILE  a .dtb (gzipped or not), a .dts, /sys/firmware/fdt, /proc/device-tree or a\n"
	"      copy of it, an image that holds trees (dtb.img, FIT, zImage), a binary\n"
	"      MADT, acpidump's output, or - for standard input\n"
	"OUT   an overlay (.dtso, .dtbo), a whole tree (.dtb), a MADT (.aml), or the\n"
	"      MADT in an archive to put before the initrd (.cpio)\n"
	"LINE  ppi:7, spi:60,61,62,63 (one for each CPU), gsiv:23, irq:66 or none\n"
	"\n"
	"A file is judged for the running kernel if it describes this machine, and else\n"
	"for the newest, unless --kernel and --arch name another.\n"
	"\n"
	"Exit status: 0 healthy, 1 faults found, 2 could not tell. See pmu-doctor(1).\n";

static const struct option long_options[] = {
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{ "json", no_argument, NULL, 'j' },
	{ "output", required_argument, NULL, 'o' },
	{ "irq", required_argument, NULL, 'i' },
	{ "spe", required_argument, NULL, 's' },
	{ "trbe", required_argument, NULL, 't' },
	{ "tree", required_argument, NULL, 'n' },
	{ "kernel", required_argument, NULL, 'k' },
	{ "arch", required_argument, NULL, 'a' },
	{ "event", required_argument, NULL, 'e' },
	{ "root", required_argument, NULL, 'r' },
	{}
};

static const struct command {
	const char *name;
	int (*run)(const struct options *options);
	const char *short_options;	/* for getopt */
	const char *allowed;		/* the letters of long_options */
} commands[] = {
	{ "", command_live, ":h", "j" },
	{ "check", command_check, ":h", "jka" },
	{ "fix", command_fix, ":ho:", "oistnka" },
	{ "explain", command_explain, "+:h", "" },
	{ "trace", command_trace, ":he:", "jer" },
};

int usage_error(const char *problem)
{
	fprintf(stderr, "pmu-doctor: %s; see pmu-doctor --help\n", printable(problem));
	return EXIT_CANNOT_TELL;
}

static int run(const struct command *command, int argc, char **argv)
{
	struct options options = {};
	int letter, index = 0;

	while ((letter = getopt_long(argc, argv, command->short_options, long_options, &index)) >
	       0) {
		if (letter == 'h') {
			fputs(usage, stdout);
			return EXIT_HEALTHY;
		}
		if (letter == 'V') {
			puts("pmu-doctor " PMUKIT_VERSION);
			return EXIT_HEALTHY;
		}
		if (letter == ':')
			return usage_error(format("%s needs a value", argv[optind - 1]));
		if (letter == '?')
			return usage_error(
				format("unknown option %s",
				       optopt ? format("-%c", optopt) : argv[optind - 1]));
		if (!strchr(command->allowed, letter))
			return usage_error(format("--%s does not go with this command",
						  long_options[index].name));

		if (letter == 'j')
			options.json = true;
		else if (letter == 'o')
			options.output = optarg;
		else if (letter == 'i')
			options.irq = optarg;
		else if (letter == 's')
			options.spe = optarg;
		else if (letter == 't')
			options.trbe = optarg;
		else if (letter == 'e')
			options.event = optarg;
		else if (letter == 'r')
			options.root = optarg;
		else if (letter == 'n')
			options.tree = optarg;
		else if (letter == 'k' && target_set_version(&options.target, optarg))
			return complain("--kernel");
		else if (letter == 'a' && target_set_arch(&options.target, optarg))
			return complain("--arch");
	}
	options.operands = argv + optind;
	return command->run(&options);
}

static int dispatch(int argc, char **argv)
{
	if (argc < 2 || argv[1][0] == '-')
		return run(&commands[0], argc, argv);
	for (size_t i = 1; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(argv[1], commands[i].name))
			return run(&commands[i], argc - 1, argv + 1);
	if (path_exists(argv[1]))
		return usage_error(format("to examine a file, run pmu-doctor check %s",
					  shell_word(argv[1])));
	return usage_error(format("unknown command '%s'", argv[1]));
}

int main(int argc, char **argv)
{
	int status = dispatch(argc, argv);

	if (fflush(stdout) || ferror(stdout)) {
		fail("%m");
		status = complain("standard output");
	}
	release_since(NULL);
	return status;
}
