# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Turn the rows of socs.tsv that give a line into C.
#
# The module gets one string for each row, since a pointer to each field would
# make the table mostly relocations. A NUL ends each of its four fields: the
# root compatible, the MPIDRs, the lines and the controller.
#
# With -v doctor=1 each row is an initialiser, with the core's PMU and the source too.

BEGIN {
	FS = "\t"
	print "/* Generated from socs.tsv. */"
	if (!doctor)
		print "static const char * const known_socs[] = {"
}

/^#/ || $2 == "-" || $5 == "none" { next }

{ gsub(/[0-9a-f]+=/, "", $4) }

!doctor { printf "\t\"%s\\0\" \"%s\\0\" \"%s\\0\" \"%s\",\n", $2, $4, $5, $6 }

doctor {
	gsub(/["\\]/, "\\\\&", $10)
	printf "{ \"%s\", \"%s-pmu\", \"%s\", \"%s\", \"%s\", \"%s\" },\n", \
		$2, ($3 ~ /,/ ? "" : "arm,") $3, $4, $5, $6, $10
}

END {
	if (!doctor)
		print "};"
}
