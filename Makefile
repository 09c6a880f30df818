# SPDX-License-Identifier: GPL-2.0-only
#
# The front door. Kbuild describes the module to the kernel's build system.

KDIR ?= /lib/modules/$(shell uname -r)/build
PYTEST = PYTHONDONTWRITEBYTECODE=1 /usr/bin/python3 -m pytest -n $(JOBS) $(PYTEST_ARGS)
JOBS ?= 2
PREFIX ?= /usr/local
INIT = systemd
# Where dist and deb put what they make.
OUT ?= build
RELEASE = pmukit-$(shell cat VERSION)

modules modules_install:
	@test -e '$(KDIR)/Makefile' || { \
		echo "no kernel headers in $(KDIR): install them, or set KDIR (see 'make help')" >&2; \
		exit 1; }
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' $@

dtbs:
	$(MAKE) -C dts

acpi:
	$(MAKE) -C acpi

tools:
	$(MAKE) -C tools/pmu-doctor

# Static, so that it can be copied to a board.
pmu-test:
	@mkdir -p '$(OUT)'
	$(if $(CROSS_COMPILE),$(CROSS_COMPILE)gcc,$(CC)) -static -O2 -fno-omit-frame-pointer -pthread \
		-Itests/guest/lib -o '$(OUT)/pmu-test' tests/guest/pmu-test/*.c tests/guest/lib/*.c -lm

report: pmu-test tools
	PATH="$$(realpath '$(OUT)'):$(CURDIR)/tools/pmu-doctor:$$PATH" scripts/report

PARTS := tools/pmu-doctor dts acpi

# A relative DESTDIR is relative to here, not to each part.
install:
	for part in $(PARTS); do \
		$(MAKE) -C $$part install $(if $(DESTDIR),DESTDIR="$$(realpath -m '$(DESTDIR)')") || exit; \
	done

# BusyBox's modprobe has no "install" command, so there init runs the script itself.
autoload_install:
ifeq ($(INIT),busybox)
	install -D -m 755 packaging/pmukit-load '$(DESTDIR)/etc/init.d/S20pmukit'
else ifeq ($(INIT),systemd)
	install -D -m 755 packaging/pmukit-load '$(DESTDIR)$(PREFIX)/sbin/pmukit-load'
	install -D -m 644 packaging/modules-load.conf \
		'$(DESTDIR)$(PREFIX)/lib/modules-load.d/pmukit.conf'
	install -D -m 644 packaging/modprobe.conf '$(DESTDIR)/etc/modprobe.d/pmukit.conf'
	sed -i 's|@PREFIX@|$(PREFIX)|' '$(DESTDIR)/etc/modprobe.d/pmukit.conf'
else
	@echo 'INIT is systemd or busybox, not $(INIT)' >&2; exit 1
endif

dist:
	@mkdir -p '$(OUT)'
	git archive --prefix=$(RELEASE)/ -o '$(OUT)/$(RELEASE).tar.gz' HEAD

deb:
	scripts/make-deb '$(OUT)'

# Not kbuild's clean, which needs a kernel and takes every device tree in reach.
clean:
	for part in $(PARTS); do $(MAKE) -C $$part clean || exit; done
	find . \( -name .git -o -name tests \) -prune -o -type f \( -name '*.o' -o -name '*.ko' \
		-o -name '.*.cmd' -o -name '.*.d' -o -name '*.mod' -o -name '*.mod.c' \) -exec rm {} +
	rm -f Module.symvers modules.order probed.h socs.h

demo:
	@scripts/demo

lint:
	@scripts/lab setup
	@scripts/lint --quick

check check-full:
	@scripts/lab setup --boards
	@scripts/lint
	@$(PYTEST) $(if $(filter check,$@),-m 'not full',--resume)

help:
	@echo 'Building'
	@echo '  modules          the driver (the default) [KDIR=... ARCH=... CROSS_COMPILE=...]'
	@echo '  modules_install  install it [INSTALL_MOD_PATH=...]'
	@echo '  dtbs             device tree overlays, in dts/'
	@echo '  acpi             ACPI tables, in acpi/'
	@echo '  tools            tools/pmu-doctor/pmu-doctor'
	@echo '  pmu-test         the tests for real hardware, in build/ [CROSS_COMPILE=... OUT=...]'
	@echo '  report           run them and the doctor here, and write pmukit-report.txt'
	@echo '  install          the doctor, its manual, overlays and tables [DESTDIR=... PREFIX=...]'
	@echo '  autoload_install load the module at boot where it is needed [INIT=systemd|busybox]'
	@echo '  dist             a tarball of the last commit, in build/ [OUT=...]'
	@echo '  deb              pmukit-dkms and pmu-doctor, in build/ [OUT=...]'
	@echo '  clean            remove what those built'
	@echo 'Trying and testing, on Debian 12; these install what they need'
	@echo '  demo             boot boards with faulty firmware, see perf fail, load pmukit, see it work'
	@echo '  lint             the style and type checks that need no kernel'
	@echo "  check            lint, build, and test on every board [PYTEST_ARGS='-k NAME' JOBS=2]"
	@echo '  check-full       the same, on the whole matrix; run it again to go on from where it stopped'

.PHONY: pmu-test report modules modules_install dtbs acpi tools install autoload_install dist deb clean
.PHONY: demo lint check check-full help
