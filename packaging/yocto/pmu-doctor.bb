# SPDX-License-Identifier: GPL-2.0-only

SUMMARY = "Says why a PMU does not work, and writes the fix"
SUMMARY:pmukit-autoload = "Loads pmukit at boot where it is needed"

require pmukit.inc

DEPENDS = "dtc zlib"

do_compile() {
	oe_runmake tools
}

do_install() {
	oe_runmake -C tools/pmu-doctor install DESTDIR=${D} PREFIX=${prefix}
	oe_runmake autoload_install DESTDIR=${D} PREFIX=${prefix}
	# sysvinit and BusyBox's init both run these.
	install -d ${D}${sysconfdir}/rcS.d
	ln -s ${prefix}/sbin/pmukit-load ${D}${sysconfdir}/rcS.d/S20pmukit
}

PACKAGES =+ "pmukit-autoload"
FILES:pmukit-autoload = "${sysconfdir} ${prefix}/sbin ${nonarch_libdir}/modules-load.d"
RDEPENDS:pmukit-autoload = "${PN}"
RRECOMMENDS:pmukit-autoload = "pmukit"
