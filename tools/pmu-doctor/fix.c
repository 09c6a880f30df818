// SPDX-License-Identifier: GPL-2.0-only
/* pmu-doctor fix */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands.h"
#include "lib/file.h"
#include "live/live.h"
#include "loader.h"

static const char *const suffixes[NR_FORMS] = { ".dtso", ".dtbo", ".dtb", ".aml", ".cpio" };

static enum form form_of(const char *path)
{
	enum form form = 0;

	while (form < NR_FORMS && !ends_with(path, suffixes[form]))
		form++;
	return form;
}

static int parse_ppi(const char *text, uint32_t *intid)
{
	struct wiring wiring;

	if (!text)
		return 0;
	if (wiring_parse(text, &wiring))
		return -1;
	if (wiring.count != 1 || !intid_is_ppi(wiring.wire[0].intid))
		return fail("it must be one PPI, such as ppi:5");
	*intid = wiring.wire[0].intid;
	return 0;
}

static int parse_request(const struct options *options, struct fix_request *request)
{
	if (options->irq) {
		struct wiring *irq = alloc(1, sizeof(*irq));

		if (wiring_parse(options->irq, irq))
			return complain("--irq");
		request->irq = irq;
		request->irq_source = "--irq";
	}
	if (parse_ppi(options->spe, &request->spe))
		return complain("--spe");
	if (parse_ppi(options->trbe, &request->trbe))
		return complain("--trbe");
	if (request->spe && request->spe == request->trbe)
		return usage_error("SPE and TRBE cannot have the same PPI");
	return 0;
}

static bool is_same_file(const char *input, const char *output)
{
	struct stat in, out;

	if (strcmp(input, "-") ? stat(input, &in) : fstat(STDIN_FILENO, &in))
		return false;
	return !stat(output, &out) && in.st_dev == out.st_dev && in.st_ino == out.st_ino;
}

static int check_form(const struct firmware *fw, enum form form)
{
	if (fw->input.kind == INPUT_MADT && form < FORM_AML)
		return fail("a MADT; name the output .aml or .cpio");
	if (fw->input.kind == INPUT_TREE && form >= FORM_AML)
		return fail("a device tree; name the output .dtso, .dtbo or .dtb");
	return 0;
}

static int render(const struct fix_result *result, enum form form, struct buffer *out)
{
	if (form == FORM_DTBO)
		return overlay_blob(&result->overlay, out);
	if (form == FORM_DTSO)
		*out = overlay_source(&result->overlay);
	else if (form == FORM_CPIO)
		*out = madt_cpio(&result->mended);
	else
		*out = result->mended;
	return 0;
}

static int read_tree_number(const char *text, int *number)
{
	char *end;
	long value = text ? strtol(text, &end, 10) : 0;

	if (text && (*end || value < 1 || value > MAX_TREES))
		return usage_error("--tree takes a number from 1, as check prints it");
	*number = value;
	return 0;
}

static int read_chosen(struct firmware *fw, const char *path, int number,
		       const struct options *options)
{
	struct contents contents;

	if (input_read(path, &contents))
		return -1;
	if (!number && contents.count > 1)
		return fail("it holds %d device trees, which check lists; choose one with --tree 1 to --tree %d",
			    contents.count, contents.count);
	if (number > contents.count)
		return fail("there is no tree %d; it holds %d", number, contents.count);
	return firmware_judge(fw, path, &contents, number ? number - 1 : 0, &options->target);
}

static void advise_on_sampling(FILE *to, const struct firmware *fw, const struct fix_result *result)
{
	const char *module = fw->input.kind == INPUT_MADT ? module_advice(&fw->report.target) :
							    dt_module_advice(&fw->dt);

	if (result->shared_line && module) {
		fprintf(to, "To count and sample on every core, %s.\n", module);
		return;
	}
	if (fw->input.kind == INPUT_MADT)
		fprintf(to, "Most machines use GSIV 23; to try that, add --irq " USUAL_LINE ".\n");
	else
		fprintf(to, "If the SoC's manual gives the line (PMUIRQ), name it with --irq.\n");
	if (module)
		fprintf(to, "Otherwise %s.\n"
			"It works without the line and looks for it; on that machine, fix then uses what it found.\n",
			module);
}

/* A description without the interrupt would give wrong counts, and say nothing of it. */
static int decline(const struct firmware *fw, const struct fix_result *result)
{
	fail("nothing written, so nothing changed: %s", result->obstacle);
	complain(report_name(&fw->report));
	advise_on_sampling(stderr, fw, result);
	if (cpuset_count(&fw->report.counting) < fw->report.nr_cpus)
		fprintf(stderr, "With --irq none every CPU counts, but none samples and a count can lose 2^32 unseen.\n");
	return EXIT_FAULTS;
}

static void print_result(const struct firmware *fw, const struct firmware *after,
			 const struct fix_result *result)
{
	printf("%s", result->notes.data ?: "");
	if (result->obstacle)
		printf("left the PMU as it was: %s\n", printable(result->obstacle));
	for (const struct finding *f = after->report.findings; f; f = f->next)
		if (!strcmp(f->code, "wrong-interrupt"))
			printf("warning: %s\n", printable(f->what));
	printf("before: %s\n", report_summary(&fw->report));
	printf("after:  %s\n", report_summary(&after->report));
}

int command_fix(const struct options *options)
{
	const char *path = options->operands[0] ?: live_firmware_path();
	const char *output = options->output;
	struct fix_request request = {};
	struct fix_result result = {};
	struct firmware fw, after;
	struct buffer bytes = {};
	enum form form;
	int tree = 0;

	if (!output || (options->operands[0] && options->operands[1]))
		return usage_error("fix takes one file, and -o with the file to write");
	if (!path)
		return usage_error("this machine has no device tree or MADT, so fix needs a file");
	form = form_of(output);
	if (form == NR_FORMS)
		return usage_error("the output's name must end in .dtso, .dtbo, .dtb, .aml or .cpio");
	if (parse_request(options, &request) || read_tree_number(options->tree, &tree))
		return EXIT_CANNOT_TELL;
	if (is_same_file(path, output))
		return usage_error("the output is the input, which fix never overwrites");

	if (read_chosen(&fw, path, tree, options) ||
	    (!request.irq && live_proved_lines(&fw, &request)))
		return complain(path);
	if (check_form(&fw, form) || fix_firmware(&fw, &request, &result, &after))
		return complain(path);
	if (result.obstacle && !request.spe && !request.trbe)
		return decline(&fw, &result);
	if (render(&result, form, &bytes))
		return complain(path);
	if (write_file(output, &bytes))
		return complain(output);

	print_result(&fw, &after, &result);
	printf("wrote %s\n", printable(output));
	loader_advise(&fw, output, form, &bytes);
	if (form <= FORM_DTBO && overlay_is_tied(&result.overlay))
		printf("This overlay relies on that tree's phandles. Write it anew whenever the tree changes.\n");
	if (cpuset_count(&after.report.sampling) < after.report.nr_cpus) {
		printf("\nWithout an interrupt there are no samples, and a count can lose 2^32 at each wrap.\n");
		advise_on_sampling(stdout, &fw, &result);
	}
	return EXIT_HEALTHY;
}
