package variant

import "slices"

// merge lays over on base and changes neither: maps merge, null removes a
// key, and anything else replaces.
func merge(base, over *node) *node {
	overEntries, isMapping := over.value.(mapping)
	if !isMapping {
		return over
	}
	merged := slices.Clone(asMapping(base).entries())
	for _, e := range overEntries {
		i := merged.index(e.key)
		switch {
		case e.value == nil && i >= 0:
			merged = slices.Delete(merged, i, i+1)
		case e.value == nil:
		case i >= 0:
			merged[i].node = merge(merged[i].node, e.node)
		default:
			merged = append(merged, entry{e.key, merge(nil, e.node)})
		}
	}
	return over.with(merged)
}

// asMapping opens a JSON object that was written as text, so that one of its
// keys can be overridden without losing the others.
func asMapping(n *node) *node {
	if n == nil {
		return nil
	}
	if object, ok := jsonObject(n.value); ok {
		return n.fromPlain(object)
	}
	return n
}

// combine joins two parts of one layer. Unlike merge it keeps nulls, which
// still have keys to remove from the layers below.
func combine(first, second *node) *node {
	first = asMapping(first)
	if first.entries() == nil || second.entries() == nil {
		return second
	}
	combined := slices.Clone(first.entries())
	for _, e := range second.entries() {
		if i := combined.index(e.key); i >= 0 {
			combined[i].node = combine(combined[i].node, e.node)
		} else {
			combined = append(combined, e)
		}
	}
	return first.with(combined)
}

// overlay merges one layer of a variant over those below it.
func overlay(base, layer *node) *node {
	if model := layer.get("model"); model != nil && model.text() != base.get("model").text() {
		// These belong to the model being replaced. Kept, they would serve
		// its weights under the new name.
		base = base.without("model-dir", "model-file")
	}
	return merge(base, layer)
}
