// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <string.h>

#include "explain/attr.h"

#define FLAGS_OFFSET	40
#define PRECISE_IP_BIT	15
#define BIG_ENDIAN_HOST	(__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* The names of bits, from bit 0. */
static const char flag_names[] =
	"disabled inherit pinned exclusive exclude_user exclude_kernel exclude_hv exclude_idle mmap comm freq inherit_stat enable_on_exec task watermark precise_ip - mmap_data sample_id_all exclude_host exclude_guest exclude_callchain_kernel exclude_callchain_user mmap2 comm_exec use_clockid context_switch write_backward namespaces ksymbol bpf_event aux_output cgroup text_poke build_id inherit_thread remove_on_exec sigtrap";
static const char sample_names[] =
	"IP TID TIME ADDR READ CALLCHAIN ID CPU PERIOD STREAM_ID RAW BRANCH_STACK REGS_USER STACK_USER WEIGHT DATA_SRC IDENTIFIER TRANSACTION REGS_INTR PHYS_ADDR AUX CGROUP DATA_PAGE_SIZE CODE_PAGE_SIZE WEIGHT_STRUCT";
static const char read_names[] = "TOTAL_TIME_ENABLED TOTAL_TIME_RUNNING ID GROUP LOST";

static const struct {
	const char *name;
	int offset, size;
	const char *bits;
} members[] = {
	{ "sample_period", 16, 8 },
	{ "sample_type", 24, 8, sample_names },
	{ "read_format", 32, 8, read_names },
	{ "flags", FLAGS_OFFSET, 8, flag_names },
	{ "wakeup_events", 48, 4 },
	{ "bp_type", 52, 4 },
	{ "config1", 56, 8 },
	{ "config2", 64, 8 },
	{ "branch_sample_type", 72, 8 },
	{ "sample_regs_user", 80, 8 },
	{ "sample_stack_user", 88, 4 },
	{ "clockid", 92, 4 },
	{ "sample_regs_intr", 96, 8 },
	{ "aux_watermark", 104, 4 },
	{ "sample_max_stack", 108, 2 },
	{ "__reserved_2", 110, 2 },
	{ "aux_sample_size", 112, 4 },
	{ "aux_action", 116, 4 },
	{ "sig_data", 120, 8 },
	{ "config3", 128, 8 },
};

static const char *nth_word(const char *words, uint64_t n)
{
	while (words && n--) {
		words = strchr(words, ' ');
		words = words ? words + 1 : NULL;
	}
	return words ? format("%.*s", (int)strcspn(words, " "), words) : NULL;
}

static uint8_t *low_end(uint64_t *value, int size)
{
	return (uint8_t *)value + (BIG_ENDIAN_HOST ? sizeof(*value) - size : 0);
}

static uint64_t mask_of(const struct attr_field *field)
{
	return UINT64_MAX >> (64 - field->width) << field->shift;
}

static uint64_t attr_get(const union attr *attr, const struct attr_field *field)
{
	uint64_t value = 0;

	memcpy(low_end(&value, field->size), attr->byte + field->offset, field->size);
	return (value & mask_of(field)) >> field->shift;
}

void attr_clear(union attr *attr, const struct attr_field *field)
{
	uint64_t value = 0;

	memcpy(low_end(&value, field->size), attr->byte + field->offset, field->size);
	value &= ~mask_of(field);
	memcpy(attr->byte + field->offset, low_end(&value, field->size), field->size);
}

static void add_bits(struct buffer *fields, const union attr *attr, size_t member)
{
	bool flags = members[member].offset == FLAGS_OFFSET;

	for (int bit = 0, width; bit < 64; bit += width) {
		struct attr_field field = { NULL, members[member].name, members[member].offset, 8 };

		width = flags && bit == PRECISE_IP_BIT ? 2 : 1;
		field.width = width;
		/* The flags are C bit-fields, which a big-endian compiler lays out from the top. */
		field.shift = flags && BIG_ENDIAN_HOST ? 64 - bit - width : bit;
		if (!attr_get(attr, &field))
			continue;
		field.name = nth_word(members[member].bits, bit) ?: format("bit%d", bit);
		buffer_add(fields, &field, sizeof(field));
	}
}

const struct attr_field *attr_fields(const union attr *attr)
{
	struct buffer fields = {};

	for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
		struct attr_field field = {
			.name = members[i].name,
			.offset = members[i].offset,
			.size = members[i].size,
			.width = 8 * members[i].size,
		};

		if (!i && attr->f.freq)
			field.name = "sample_freq";
		if (members[i].bits)
			add_bits(&fields, attr, i);
		else if (attr_get(attr, &field))
			buffer_add(&fields, &field, sizeof(field));
	}
	buffer_add(&fields, &(struct attr_field){}, sizeof(struct attr_field));
	return (const struct attr_field *)fields.data;
}

bool attr_is_hardware(const union attr *attr)
{
	for (const struct live_pmu *pmu = live_pmus(); pmu; pmu = pmu->next)
		if (pmu->type == attr->f.type)
			return true;
	return attr->f.type == PERF_TYPE_HARDWARE || attr->f.type == PERF_TYPE_HW_CACHE ||
	       attr->f.type == PERF_TYPE_RAW;
}

static const char *type_name(uint32_t type)
{
	return nth_word("hardware software tracepoint cache raw breakpoint", type) ?:
	       pmu_name_of_type(type) ?: "unknown";
}

static const char *cache_event_name(uint32_t config)
{
	const char *cache =
		nth_word("L1-dcache L1-icache LLC dTLB iTLB branch node", config & 0xff);
	const char *operation = nth_word("load store prefetch", config >> 8 & 0xff);
	const char *result = nth_word("accesses misses", config >> 16);

	return cache && operation && result ? format("%s-%s-%s", cache, operation, result) : NULL;
}

const char *attr_event_name(const union attr *attr)
{
	uint64_t config = attr->f.config;
	const char *name = NULL;

	/* The upper half of a generic event's config can name its PMU. */
	if (attr->f.type == PERF_TYPE_HARDWARE)
		name = nth_word("cycles instructions cache-references cache-misses branches branch-misses bus-cycles stalled-cycles-frontend stalled-cycles-backend ref-cycles",
				(uint32_t)config);
	else if (attr->f.type == PERF_TYPE_HW_CACHE)
		name = cache_event_name(config);
	else if (attr->f.type == PERF_TYPE_SOFTWARE)
		name = nth_word("cpu-clock task-clock page-faults context-switches cpu-migrations minor-faults major-faults alignment-faults emulation-faults dummy bpf-output cgroup-switches",
				config);
	return name ?: format("%s event 0x%" PRIx64, type_name(attr->f.type), config);
}

const char *attr_dump(const union attr *attr)
{
	const char *set = NULL;
	struct buffer out = {};

	buffer_printf(&out, "    %-18s %u (%s)\n", "type", attr->f.type, type_name(attr->f.type));
	buffer_printf(&out, "    %-18s %u\n", "size", attr->f.size);
	buffer_printf(&out, "    %-18s 0x%" PRIx64, "config", (uint64_t)attr->f.config);

	for (const struct attr_field *field = attr_fields(attr); field->name; set = field++->set) {
		uint64_t value = attr_get(attr, field);
		bool is_mask = strstr(field->name, "config") || strstr(field->name, "regs") ||
			       strstr(field->name, "type");

		if (!field->set || field->set != set)
			buffer_printf(&out, "\n    %-18s", field->set ?: field->name);
		if (!field->set)
			buffer_printf(&out, is_mask ? " 0x%" PRIx64 : " %" PRIu64, value);
		else if (field->width > 1)
			buffer_printf(&out, " %s=%" PRIu64, field->name, value);
		else
			buffer_printf(&out, " %s", field->name);
	}
	for (int at = KNOWN_ATTR_SIZE; at < MAX_ATTR_SIZE; at++) {
		if (attr->byte[at]) {
			buffer_printf(&out, "\n    %-18s 0x%02x, and perhaps more",
				      format("byte %d", at), attr->byte[at]);
			break;
		}
	}
	return out.data;
}
