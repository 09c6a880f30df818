// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>

#include "dt/irq.h"
#include "lib/wiring.h"

/* Real chains have a handful of links; this bounds the ones that loop. */
#define MAX_HOPS	(2 * MAX_DEPTH)

#define MPIC_PER_CPU_LINES	29
#define AIC_FIQ			1

enum controller_kind {
	CONTROLLER_OTHER,
	CONTROLLER_GIC_V2,
	CONTROLLER_GIC_V3,
	CONTROLLER_FRONT_END,		/* passes SPIs to the GIC one to one */
	CONTROLLER_INVERTER,		/* the same, and can invert them */
	CONTROLLER_PER_CPU,
	CONTROLLER_MPIC,
	CONTROLLER_COMBINER,
	CONTROLLER_AIC,
	CONTROLLER_OWN_MAP,		/* its interrupt-map is for its driver alone */
};

static const struct {
	const char *compatible;
	enum controller_kind kind;
} controllers[] = {
	{ "arm,gic-v3", CONTROLLER_GIC_V3 },
	{ "arm,gic-400", CONTROLLER_GIC_V2 },
	{ "arm,pl390", CONTROLLER_GIC_V2 },
	{ "arm,arm11mp-gic", CONTROLLER_GIC_V2 },
	{ "arm,cortex-a7-gic", CONTROLLER_GIC_V2 },
	{ "arm,cortex-a9-gic", CONTROLLER_GIC_V2 },
	{ "arm,cortex-a15-gic", CONTROLLER_GIC_V2 },
	{ "hisilicon,hip04-intc", CONTROLLER_GIC_V2 },
	{ "qcom,msm-8660-qgic", CONTROLLER_GIC_V2 },
	{ "qcom,msm-qgic2", CONTROLLER_GIC_V2 },
	{ "allwinner,sun6i-a31-r-intc", CONTROLLER_FRONT_END },
	{ "allwinner,sun50i-h6-r-intc", CONTROLLER_FRONT_END },
	{ "fsl,imx6q-gpc", CONTROLLER_FRONT_END },
	{ "fsl,imx7d-gpc", CONTROLLER_FRONT_END },
	{ "fsl,imx8mq-gpc", CONTROLLER_FRONT_END },
	{ "nvidia,tegra20-ictlr", CONTROLLER_FRONT_END },
	{ "nvidia,tegra30-ictlr", CONTROLLER_FRONT_END },
	{ "nvidia,tegra210-ictlr", CONTROLLER_FRONT_END },
	{ "ti,omap4-wugen-mpu", CONTROLLER_FRONT_END },
	{ "mediatek,mt6577-sysirq", CONTROLLER_INVERTER },
	{ "mediatek,mtk-cirq", CONTROLLER_INVERTER },
	{ "brcm,bcm2836-l1-intc", CONTROLLER_PER_CPU },
	{ "marvell,armada-8k-pic", CONTROLLER_PER_CPU },
	{ "marvell,mpic", CONTROLLER_MPIC },
	{ "samsung,exynos4210-combiner", CONTROLLER_COMBINER },
	{ "apple,aic", CONTROLLER_AIC },
	{ "apple,aic2", CONTROLLER_AIC },
	{ "fsl,ls1021a-extirq", CONTROLLER_OWN_MAP },
	{ "fsl,ls1043a-extirq", CONTROLLER_OWN_MAP },
	{ "fsl,ls1088a-extirq", CONTROLLER_OWN_MAP },
	{ "renesas,rza1-irqc", CONTROLLER_OWN_MAP },
};

/* A unit address and a specifier, as an interrupt-map matches them. */
struct map_key {
	int count;
	uint32_t cell[MAX_SPEC_CELLS];
};

struct map_row {
	struct map_key key;
	struct node *parent;
	struct cells output;
};

/* An interrupt-map, sorted. The width of its keys depends on the way in. */
struct map {
	struct map *next;
	int width;
	struct map_row *rows;
	size_t nr_rows;
};

struct irq_cache {
	enum controller_kind kind;
	struct map *maps;
	struct node *fiq_partition[8];
};

static void find_fiq_partitions(const struct tree *tree, struct node *aic)
{
	/* Its descendants follow it, and have it or one of them as their parent. */
	for (struct node *node = aic + 1;
	     node < tree->nodes + tree->nr_nodes && node->parent >= aic; node++) {
		struct cells fiq = node_cells_by_name(tree, node, "apple,fiq-index");

		if (fiq.count && cell_at(fiq, 0) < ARRAY_SIZE(aic->irq_cache->fiq_partition))
			aic->irq_cache->fiq_partition[cell_at(fiq, 0)] = node;
	}
}

static enum controller_kind kind_of(const struct tree *tree, struct node *node)
{
	if (node->irq_cache)
		return node->irq_cache->kind;
	node->irq_cache = alloc(1, sizeof(*node->irq_cache));
	for (size_t i = 0; i < ARRAY_SIZE(controllers) && !node->irq_cache->kind; i++)
		if (node_is_compatible(tree, node, controllers[i].compatible))
			node->irq_cache->kind = controllers[i].kind;
	if (node->irq_cache->kind == CONTROLLER_AIC)
		find_fiq_partitions(tree, node);
	return node->irq_cache->kind;
}

static bool is_gic(enum controller_kind kind)
{
	return kind == CONTROLLER_GIC_V2 || kind == CONTROLLER_GIC_V3;
}

static struct node *irq_parent(const struct tree *tree, struct node *node)
{
	for (int hops = 0; node && hops < MAX_HOPS; hops++) {
		struct cells named = node_cells(tree, node, PROP_INTERRUPT_PARENT);

		node = named.count ? tree_by_phandle(tree, cell_at(named, 0)) : node->parent;
		if (node && node->prop[PROP_INTERRUPT_CELLS])
			return node;
	}
	return NULL;
}

struct node *irq_inherited_parent(const struct tree *tree, struct node *node)
{
	return node->prop[PROP_INTERRUPT_CELLS] ? node : irq_parent(tree, node);
}

struct node *irq_root_gic(const struct tree *tree)
{
	/* A cascaded GIC raises an SPI of the root one. */
	for_each_node(node, tree)
		if (node->prop[PROP_INTERRUPT_CELLS] && node->enabled &&
		    is_gic(kind_of(tree, node)) &&
		    node_u32(tree, node, PROP_INTERRUPTS, GIC_PPI) != GIC_SPI)
			return node;
	return NULL;
}

struct node *irq_spi_parent(const struct tree *tree)
{
	struct node *gic = irq_root_gic(tree), *usual = irq_inherited_parent(tree, tree->nodes);

	if (usual && usual->enabled && kind_of(tree, usual) == CONTROLLER_FRONT_END &&
	    irq_parent(tree, usual) == gic)
		return usual;
	return gic;
}

struct node *irq_per_cpu_controller(const struct tree *tree)
{
	for_each_node(node, tree)
		if (node->prop[PROP_INTERRUPT_CELLS] && node->enabled &&
		    (kind_of(tree, node) == CONTROLLER_PER_CPU ||
		     kind_of(tree, node) == CONTROLLER_MPIC))
			return node;
	return NULL;
}

static void mask_key(struct map_key *key, struct cells mask)
{
	for (int i = 0; i < key->count && i < mask.count; i++)
		key->cell[i] &= cell_at(mask, i);
}

static int compare_keys(const struct map_key *a, const struct map_key *b)
{
	return memcmp(a->cell, b->cell, a->count * sizeof(*a->cell));
}

static int by_key_then_position(const void *a, const void *b)
{
	const struct map_row *x = a, *y = b;

	return compare_keys(&x->key, &y->key) ?:
	       (x->output.data > y->output.data) - (x->output.data < y->output.data);
}

static struct map *read_map(const struct tree *tree, const struct node *nexus, int width)
{
	struct cells cells = node_cells(tree, nexus, PROP_INTERRUPT_MAP);
	struct map *map = alloc(1, sizeof(*map));
	struct buffer rows = {};

	for (int at = 0; cells.count - at > width + 1;) {
		struct map_row row = { .key.count = width };
		uint64_t outputs;

		for (int i = 0; i < width; i++)
			row.key.cell[i] = cell_at(cells, at++);
		mask_key(&row.key, node_cells(tree, nexus, PROP_INTERRUPT_MAP_MASK));
		row.parent = tree_by_phandle(tree, cell_at(cells, at++));
		if (!row.parent)
			break;
		outputs = node_u32(tree, row.parent, PROP_ADDRESS_CELLS, 0);
		outputs += node_u32(tree, row.parent, PROP_INTERRUPT_CELLS, UINT32_MAX);
		if (outputs > MAX_SPEC_CELLS || (int)outputs > cells.count - at)
			break;
		row.output = (struct cells){ cells.data + at, outputs };
		at += outputs;
		if (row.parent->enabled)
			buffer_add(&rows, &row, sizeof(row));
	}
	map->width = width;
	map->rows = (struct map_row *)rows.data;
	map->nr_rows = rows.len / sizeof(*map->rows);
	if (map->nr_rows)
		qsort(map->rows, map->nr_rows, sizeof(*map->rows), by_key_then_position);
	return map;
}

/* The first row that matches. */
static const struct map_row *look_up(const struct tree *tree, struct node *nexus,
				     struct map_key key)
{
	struct map *map = nexus->irq_cache->maps;
	size_t low = 0, high;

	while (map && map->width != key.count)
		map = map->next;
	if (!map) {
		map = read_map(tree, nexus, key.count);
		map->next = nexus->irq_cache->maps;
		nexus->irq_cache->maps = map;
	}

	mask_key(&key, node_cells(tree, nexus, PROP_INTERRUPT_MAP_MASK));
	for (high = map->nr_rows; low < high;) {
		size_t middle = (low + high) / 2;

		if (compare_keys(&map->rows[middle].key, &key) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == map->nr_rows || compare_keys(&map->rows[low].key, &key))
		return NULL;
	return &map->rows[low];
}

static uint32_t address_cells(const struct tree *tree, const struct node *node)
{
	while (node->parent && !node->prop[PROP_ADDRESS_CELLS])
		node = node->parent;
	return node_u32(tree, node, PROP_ADDRESS_CELLS, 2);
}

/* Rewrite @spec through each nexus on its way, until a controller has it. */
static const char *cross_nexuses(const struct tree *tree, const struct node *device,
				 struct irq_spec *spec)
{
	struct cells reg = device ? node_cells(tree, device, PROP_REG) : (struct cells){};
	uint32_t address = address_cells(tree, spec->parent);
	struct map_key key = {};

	if (address > (uint32_t)(MAX_SPEC_CELLS - spec->count))
		return "its interrupt parent has too many #address-cells";
	for (int i = 0; i < (int)address && i < reg.count && i < 3; i++)
		key.cell[i] = cell_at(reg, i);
	memcpy(key.cell + address, spec->cell, spec->count * sizeof(*key.cell));
	key.count = address + spec->count;

	for (int hops = 0; spec->parent && hops < MAX_HOPS; hops++) {
		struct node *node = spec->parent;
		bool mapped = kind_of(tree, node) != CONTROLLER_OWN_MAP &&
			      node->prop[PROP_INTERRUPT_MAP];
		const struct map_row *row;

		if (!mapped && node->prop[PROP_INTERRUPT_CONTROLLER])
			return NULL;
		if (!mapped) {
			spec->parent = irq_parent(tree, node);
			if (spec->parent == node)
				break;
			continue;
		}

		row = look_up(tree, node, key);
		if (!row)
			return "no row of the interrupt-map matches it";
		for (key.count = 0; key.count < row->output.count; key.count++)
			key.cell[key.count] = cell_at(row->output, key.count);
		spec->parent = row->parent;
		spec->count = node_u32(tree, row->parent, PROP_INTERRUPT_CELLS, 0);
		memcpy(spec->cell, key.cell + key.count - spec->count,
		       spec->count * sizeof(*key.cell));
		if (row->parent == node)
			return NULL;
	}
	return "it never reaches an interrupt controller";
}

static const char *translate_gic(const struct tree *tree, const struct irq_spec *spec,
				 struct line *line)
{
	static const uint32_t base[] = { INTID_SPI, INTID_PPI, INTID_ESPI, INTID_EPPI };
	bool v3 = kind_of(tree, spec->parent) == CONTROLLER_GIC_V3;

	if (spec->count < 3)
		return "a GIC interrupt needs three cells";
	if (spec->cell[0] > (v3 ? GIC_EPPI : GIC_PPI))
		return "its first cell is not a kind of interrupt that this GIC has";
	line->on_gic = true;
	line->number = (uint64_t)base[spec->cell[0]] + spec->cell[1];
	if (!intid_is_valid(line->number))
		return "its number is beyond the GIC's range";
	line->per_cpu = intid_is_ppi(line->number);

	line->trigger = (spec->cell[2] & 0xf) ?: TRIGGER_LEVEL_HIGH;
	line->bad_trigger = !line->per_cpu && !line->inverted &&
			    line->trigger != TRIGGER_LEVEL_HIGH &&
			    line->trigger != TRIGGER_EDGE_RISING;

	if (v3 && line->per_cpu && spec->count > 3 && spec->cell[3]) {
		line->partition = tree_by_phandle(tree, spec->cell[3]);
		if (!line->partition || !line->partition->parent ||
		    line->partition->parent->parent != spec->parent)
			return "its fourth cell is not one of the GIC's ppi-partitions";
	}
	return NULL;
}

static const char *translate_other(const struct irq_spec *spec, enum controller_kind kind,
				   struct line *line)
{
	const struct irq_cache *cache = spec->parent->irq_cache;

	if (!spec->count)
		return "its controller has no #interrupt-cells";

	/* By convention a second cell holds the trigger, unless a third does. */
	line->two_level = spec->count > 2 || (kind == CONTROLLER_COMBINER && spec->count > 1);
	line->number = spec->cell[0];
	if (line->two_level)
		line->number = line->number << 32 | spec->cell[1];

	if (kind == CONTROLLER_AIC && spec->count > 2) {
		uint32_t index = spec->cell[spec->count - 2];

		line->number = (uint64_t)spec->cell[0] << 32 | index;
		line->per_cpu = spec->cell[0] == AIC_FIQ;
		if (line->per_cpu && index < ARRAY_SIZE(cache->fiq_partition))
			line->partition = cache->fiq_partition[index];
	} else {
		line->per_cpu = kind == CONTROLLER_PER_CPU ||
				(kind == CONTROLLER_MPIC && line->number < MPIC_PER_CPU_LINES);
	}
	return NULL;
}

/*
 * Vendors put a wake-up controller before the GIC, with a driver of their own.
 * One that the CPUs' timer goes through, or that is the whole tree's default,
 * has to hand PPIs on as they are.
 */
static bool passes_ppis(const struct tree *tree, struct node *node)
{
	struct node *parent = irq_parent(tree, node);

	if (!parent || !is_gic(kind_of(tree, parent)))
		return false;
	if (tree->timer && irq_parent(tree, tree->timer) == node)
		return true;
	return kind_of(tree, node) == CONTROLLER_OTHER && irq_parent(tree, tree->nodes) == node;
}

const char *irq_resolve(const struct tree *tree, const struct node *device,
			const struct irq_spec *written, struct line *line)
{
	struct irq_spec spec = *written;
	const char *error = cross_nexuses(tree, device, &spec);

	*line = (struct line){ .written = *written };
	if (error)
		return error;

	for (int hops = 0; spec.parent && hops < MAX_HOPS; hops++) {
		enum controller_kind kind = kind_of(tree, spec.parent);

		line->controller = spec.parent;
		line->deferred |= !spec.parent->enabled;
		if (is_gic(kind))
			return translate_gic(tree, &spec, line);
		if (spec.count >= 3 && spec.cell[0] == GIC_PPI && passes_ppis(tree, spec.parent)) {
			spec.parent = irq_parent(tree, spec.parent);
			continue;
		}
		if ((kind != CONTROLLER_FRONT_END && kind != CONTROLLER_INVERTER) || spec.count < 3)
			return translate_other(&spec, kind, line);
		if (spec.cell[0] != GIC_SPI)
			return "its parent, a front end of the GIC, carries only SPIs";
		line->inverted |= kind == CONTROLLER_INVERTER;
		spec.parent = irq_parent(tree, spec.parent);
	}
	return "it never reaches an interrupt controller";
}

static const char *read_spec(struct irq_cursor *cursor, struct cells cells, struct irq_spec *spec)
{
	uint32_t count;

	if (cursor->node->prop[PROP_INTERRUPTS_EXTENDED])
		spec->parent = tree_by_phandle(cursor->tree, cell_at(cells, cursor->position++));
	else
		spec->parent = irq_parent(cursor->tree, cursor->node);
	if (!spec->parent)
		return "it has no interrupt parent";

	count = node_u32(cursor->tree, spec->parent, PROP_INTERRUPT_CELLS, 0);
	if (!count || count > MAX_SPEC_CELLS)
		return "its parent has no usable #interrupt-cells";
	if ((int)count > cells.count - cursor->position)
		return "it has fewer cells than its parent's #interrupt-cells";
	for (spec->count = 0; spec->count < (int)count; spec->count++)
		spec->cell[spec->count] = cell_at(cells, cursor->position++);
	return NULL;
}

bool irq_next(struct irq_cursor *cursor, struct line *line)
{
	bool extended = cursor->node->prop[PROP_INTERRUPTS_EXTENDED];
	struct cells cells = node_cells(cursor->tree, cursor->node,
					extended ? PROP_INTERRUPTS_EXTENDED : PROP_INTERRUPTS);
	struct irq_spec spec = {};

	if (cursor->position >= cells.count)
		return false;
	cursor->error = read_spec(cursor, cells, &spec) ?:
			irq_resolve(cursor->tree, cursor->node, &spec, line);
	return !cursor->error;
}

int line_compare(const struct line *a, const struct line *b)
{
	if (a->controller != b->controller)
		return a->controller < b->controller ? -1 : 1;
	return (a->number > b->number) - (a->number < b->number);
}

bool line_contradicts(const struct line *a, const struct line *b)
{
	/* Where a vendor's own controller sends a line, only its driver knows. */
	return a->controller == b->controller && a->number != b->number;
}

bool line_is_miscounted_ppi(const struct line *line)
{
	return line->on_gic && !line->per_cpu && line->written.parent == line->controller &&
	       line->written.cell[0] == GIC_PPI;
}

const char *line_name(const struct line *line)
{
	if (line->on_gic)
		return intid_name(line->number);
	if (line->two_level)
		return format("line %" PRIu64 ".%" PRIu32 " of %s", line->number >> 32,
			      (uint32_t)line->number, line->controller->name);
	return format("line %" PRIu64 " of %s", line->number, line->controller->name);
}

struct cells line_partition_cpus(const struct tree *tree, const struct line *line)
{
	return node_cells_by_name(tree, line->partition, line->on_gic ? "affinity" : "cpus");
}
