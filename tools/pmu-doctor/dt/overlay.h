/* SPDX-License-Identifier: GPL-2.0-only */
/* Changes to one tree, written as an overlay for that tree. */
#ifndef DOCTOR_OVERLAY_H
#define DOCTOR_OVERLAY_H

#include "dt/tree.h"

/*
 * How the overlay names a node of the base. A label in __symbols__ outlasts a
 * rebuild of the base, so it comes first. The overlay must never give a phandle
 * to a node that has one: libfdt before 1.7.1 would overwrite it.
 */
struct reference {
	struct reference *next;
	struct node *node;
	enum { BY_SYMBOL, BY_NUMBER, BY_NEW_PHANDLE } how;
	const char *label;
	uint32_t value;
};

struct value {
	uint32_t number;
	const struct reference *reference;
};

struct property {
	struct property *next;
	const char *name;
	struct buffer strings;	/* each with its NUL */
	int group;		/* 0 unless it is a list */
	struct buffer values;
};

struct fragment {
	struct fragment *next;
	struct fragment *next_on_target;
	const char *name;
	struct node *target;
	const char *child;
	const struct reference *gives_phandle;
	struct property *properties, *last;
};

/* What the overlay has to do with one node of the base. */
struct use {
	struct fragment *fragments;
	struct reference *reference;
	bool hidden;		/* libfdt takes its name for another node's */
};

#define for_each_in(item, first)	for (__auto_type item = (first); item; item = item->next)

struct overlay {
	const struct tree *base;
	struct fragment *fragments, *last;
	struct reference *references;
	int nr_fragments;
	struct use *uses;	/* in the order of the base's nodes */
	struct node **by_name;
	struct buffer symbols;
};

static inline struct use *overlay_use_of(const struct overlay *overlay, const struct node *node)
{
	return &overlay->uses[node - overlay->base->nodes];
}

static inline const struct value *values_of(const struct property *property, size_t *count)
{
	*count = property->values.len / sizeof(struct value);
	return (const struct value *)property->values.data;
}

void overlay_init(struct overlay *overlay, const struct tree *base);

/* Start on a new child of @target, or with no @child on @target itself. */
void overlay_edit(struct overlay *overlay, struct node *target, const char *child);
/* @stem, or a variation of it that no child of @parent has. */
const char *overlay_free_name(const struct overlay *overlay, struct node *parent, const char *stem);

/* Properties of the node last started. A NULL @value makes a flag; a repeated @name, a list. */
void overlay_string(struct overlay *overlay, const char *name, const char *value);
/* A list of cells, written in groups of @group; the calls below fill it. */
void overlay_list(struct overlay *overlay, const char *name, int group);
void overlay_cell(struct overlay *overlay, uint32_t value);
void overlay_phandle(struct overlay *overlay, struct node *node);

/* Whether it holds phandle numbers that another build of the base may change. */
bool overlay_is_tied(const struct overlay *overlay);
struct buffer overlay_source(const struct overlay *overlay);
int overlay_blob(const struct overlay *overlay, struct buffer *blob);
/* The base with the overlay applied, as libfdt in a boot loader would leave it. */
int overlay_apply(const struct overlay *overlay, struct buffer *fdt);

#endif
