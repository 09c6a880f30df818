# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Turn socs.tsv into device-tree sources below the folder "out". Each SoC gets
#
#	NAME-pmu.dtsi		to include in a board's source
#	NAME-pmu.dtso		an overlay that needs no phandle, if there is one
#	NAME-pmu-[12].dtso	a pair of overlays, if the full node needs phandles
#
# An overlay cannot read a phandle from a base without __symbols__, and libfdt
# before 1.7.1 overwrites the phandle of a node that an overlay labels. So the
# first of a pair names each node in __symbols__ and offers it a linux,phandle,
# which libfdt uses only where the node has no phandle. The second looks the
# names up, and makes both properties agree on what it found.
#
# Variables: out; n2_cpus (unit addresses), spe_ppi and trbe_ppi for the N2.

BEGIN { FS = "\t" }

/^#/ || $1 == "-" { next }

{
	if (!($1 in rows))
		socs[++nr_socs] = $1
	table[$1, ++rows[$1]] = $0
}

END {
	for (s = 1; s <= nr_socs; s++)
		write_soc(socs[s])
}

function cells(lines,    kind, n, number, i, text) {
	kind = substr(lines, 1, 3)
	n = split(substr(lines, 5), number, ",")
	for (i = 1; i <= n; i++) {
		if (kind == "irq")
			gsub(/\./, " ", number[i])
		else
			number[i] = (kind == "ppi") " " number[i] " 4"
		text = text (i > 1 ? ", " : "") "<" number[i] ">"
	}
	return text
}

function compatible(core) {
	if (core == "spe")
		return "arm,statistical-profiling-extension-v1"
	if (core == "trbe")
		return "arm,trace-buffer-extension"
	return core == "armv8" ? "arm,armv8-pmuv3" : "arm," core "-pmu"
}

function cpu_paths(list,    n, cpu, i, text) {
	n = split(list, cpu, /[, ]+/)
	for (i = 1; i <= n; i++) {
		sub(/=.*/, "", cpu[i])
		text = text (i > 1 ? " " : "") "/cpus/cpu@" cpu[i]
	}
	return text
}

function add_node(path) {
	node_path[++nr_nodes] = path
	nr_props[nr_nodes] = 0
}

function add_prop(name, value,    p) {
	p = ++nr_props[nr_nodes]
	prop_name[nr_nodes, p] = name
	prop_value[nr_nodes, p] = value
	prop_is_ref[nr_nodes, p] = 0
}

# A property that holds the phandles of "paths", which are split by spaces.
function add_refs(name, paths,    n, path, i) {
	add_prop(name, paths)
	prop_is_ref[nr_nodes, nr_props[nr_nodes]] = 1
	n = split(paths, path, " ")
	for (i = 1; i <= n; i++)
		if (!(path[i] in target_index))
			target_index[target[++nr_targets] = path[i]] = nr_targets
}

function add_ete_nodes(    n, path, i) {
	n = split(cpu_paths(n2_cpus), path, " ")
	for (i = 1; i <= n; i++) {
		add_node("/ete" (i - 1))
		add_prop("compatible", "\"arm,embedded-trace-extension\"")
		add_refs("cpu", path[i])
		needs_pair[nr_nodes] = 1
	}
}

function add_row(row,    f) {
	split(row, f, "\t")
	if (f[3] == "spe" && spe_ppi != "")
		f[5] = "ppi:" spe_ppi
	else if (f[3] == "trbe" && trbe_ppi != "")
		f[5] = "ppi:" trbe_ppi
	else
		notes = notes " * " f[3] ": " f[10] "\n"

	if (f[5] == "none")
		notes = notes " * With no interrupt the in-tree driver counts but cannot sample, and can\n" \
			" * miss a 32-bit wrap. The pmukit module has neither limit.\n"
	if (f[4] == "*" && f[5] ~ /^spi/)
		notes = notes " * All cores raise this one line, so the in-tree driver counts on CPU 0\n" \
			" * only. The pmukit module serves every core.\n"

	if (f[9] != "-") {
		add_node(f[9])
		add_prop("status", "\"disabled\"")
	}
	add_node(f[7])
	add_prop("compatible", "\"" compatible(f[3]) "\"")
	if (f[8] != "-")
		add_refs("interrupt-parent", f[8])
	if (f[5] != "none")
		add_prop("interrupts", cells(f[5]))
	if (f[4] ~ /,/)
		add_refs("interrupt-affinity", cpu_paths(f[4]))
	add_prop("status", "\"okay\"")
	if (f[3] == "trbe")
		add_ete_nodes()

	# With no affinity the driver gives a node's lines to CPU 0, 1 and so on.
	if (f[8] != "-" || (f[4] ~ /,/ && ++clusters > 1))
		stands_alone = 0
}

function symbol(t) {
	return "pmukit_" t
}

function add_fixup(t, where) {
	fixups[t] = fixups[t] (fixups[t] == "" ? "" : ",\n\t\t\t   ") "\"" where "\""
}

function refs(form, paths, where,    n, path, i, text) {
	n = split(paths, path, " ")
	for (i = 1; i <= n; i++) {
		text = text (i > 1 ? ", " : "")
		if (form == "dtsi") {
			text = text "<&{" path[i] "}>"
		} else {
			text = text "<0xffffffff>"
			add_fixup(target_index[path[i]], where ":" 4 * (i - 1))
		}
	}
	return text
}

function node_text(form, n, indent,    name, text, p, value) {
	name = node_path[n]
	sub(/.*\//, "", name)
	text = indent name " {\n"
	if (form == "dtsi" && nr_props[n] > 1)
		text = text indent "\t/delete-property/ interrupts-extended;\n"
	for (p = 1; p <= nr_props[n]; p++) {
		value = prop_value[n, p]
		if (prop_is_ref[n, p] && form == "alone")
			continue
		if (prop_is_ref[n, p])
			value = refs(form, value, fragment_path() "/" name ":" prop_name[n, p])
		text = text indent "\t" prop_name[n, p] " = " value ";\n"
	}
	return text indent "};\n"
}

function parent_of(path) {
	sub(/\/[^\/]*$/, "", path)
	return path == "" ? "/" : path
}

function fragment_path() {
	return "/fragment@" nr_fragments "/__overlay__"
}

function fragment(path, body) {
	return "\n\tfragment@" nr_fragments++ " {\n\t\ttarget-path = \"" path "\";\n\n" \
		"\t\t__overlay__ {\n" body "\t\t};\n\t};\n"
}

function node_fragments(form,    n, text) {
	for (n = 1; n <= nr_nodes; n++)
		if (form != "alone" || !(n in needs_pair))
			text = text fragment(parent_of(node_path[n]), node_text(form, n, "\t\t\t"))
	return text
}

function dtsi(    n, text, bus) {
	for (n = 1; n <= nr_nodes; n++) {
		bus = parent_of(node_path[n])
		text = text "\n" (bus == "/" ? "/" : "&{" bus "}") " {\n"
		text = text node_text("dtsi", n, "\t") "};\n"
	}
	return text
}

function first_of_pair(    t, text, names) {
	for (t = 1; t <= nr_targets; t++) {
		text = text fragment(target[t], "\t\t\tlinux,phandle = <" t ">;\n")
		names = names "\t\t\t\t" symbol(t) " = \"" target[t] "\";\n"
	}
	return text fragment("/", "\t\t\t__symbols__ {\n" names "\t\t\t};\n")
}

function second_of_pair(    t, text) {
	text = node_fragments("pair")
	for (t = 1; t <= nr_targets; t++) {
		add_fixup(t, fragment_path() ":phandle:0")
		add_fixup(t, fragment_path() ":linux,phandle:0")
		text = text fragment(target[t], "\t\t\tphandle = <" t ">;\n" \
				     "\t\t\tlinux,phandle = <" t ">;\n")
	}
	text = text "\n\t__fixups__ {\n"
	for (t = 1; t <= nr_targets; t++)
		text = text "\t\t" symbol(t) " = " fixups[t] ";\n"
	return text "\t};\n"
}

function write(file, purpose, body) {
	file = out "/" file
	printf "// SPDX-License-" "Identifier: GPL-2.0-only OR MIT\n" > file
	printf "/*\n * %s\n *\n * Generated from pmukit's socs.tsv. Sources:\n%s */\n%s", \
		purpose, notes, body > file
	close(file)
	nr_fragments = 0
}

function write_overlay(file, purpose, fragments) {
	write(file, purpose, "\n/dts-v1/;\n\n/ {" fragments "};\n")
}

function write_soc(soc,    r) {
	nr_nodes = nr_targets = nr_fragments = clusters = 0
	stands_alone = 1
	notes = ""
	split("", target_index)
	split("", fixups)
	split("", needs_pair)
	for (r = 1; r <= rows[soc]; r++)
		add_row(table[soc, r])

	write(soc "-pmu.dtsi", "The CPU PMU of " soc ". Include this last.", dtsi())
	if (stands_alone)
		write_overlay(soc "-pmu.dtso", "The CPU PMU of " soc ".", node_fragments("alone"))
	if (!nr_targets)
		return
	write_overlay(soc "-pmu-1.dtso", "Never apply this without " soc "-pmu-2 after it.",
		      first_of_pair())
	write_overlay(soc "-pmu-2.dtso", "The CPU PMU of " soc ". Apply " soc "-pmu-1 first.",
		      second_of_pair())
}
