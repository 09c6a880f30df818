# SPDX-License-Identifier: GPL-2.0-only
#
# Needs libfdt and zlib. Takes CC, CPPFLAGS, CFLAGS, LDFLAGS, STATIC=1 and O=FOLDER.

O ?= .
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
SOCS ?= ../../dts/socs.tsv

WARNINGS := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-missing-field-initializers
ALL_CFLAGS := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. -I$(O) -O2 $(WARNINGS) \
	      -DPMUKIT_VERSION='"$(shell cat ../../VERSION)"' $(CPPFLAGS) $(CFLAGS)
ROOMS := acpi dt explain input lib live trace
OBJECTS := $(patsubst %.c,$(O)/%.o,$(wildcard *.c $(ROOMS:%=%/*.c)))

all: $(O)/pmu-doctor

$(O)/pmu-doctor: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $(if $(filter 1,$(STATIC)),-static) -o $@ $^ -lfdt -lz

$(O)/%.o: %.c $(O)/.flags
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(O)/dt/socs.o: $(O)/socs.inc
$(O)/socs.inc: ../../dts/module-table.awk $(SOCS) $(O)/.flags
	awk -v doctor=1 -f $< $(SOCS) > $@

# A change of compiler or flags rebuilds everything.
$(O)/.flags: export FLAGS := $(CC) $(ALL_CFLAGS) $(LDFLAGS) $(STATIC)
$(O)/.flags: FORCE
	@mkdir -p $(ROOMS:%=$(O)/%)
	@echo "$$FLAGS" | cmp -s - $@ || echo "$$FLAGS" > $@

install: all
	install -D -m 755 $(O)/pmu-doctor "$(DESTDIR)$(PREFIX)/bin/pmu-doctor"
	install -D -m 644 pmu-doctor.1 "$(DESTDIR)$(PREFIX)/share/man/man1/pmu-doctor.1"

clean:
	rm -f $(O)/pmu-doctor $(OBJECTS) $(OBJECTS:.o=.d) $(O)/socs.inc $(O)/.flags

-include $(OBJECTS:.o=.d)

.DELETE_ON_ERROR:
.PHONY: all install clean FORCE
