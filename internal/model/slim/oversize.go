package slim

import (
	"github.com/rootspan/rootspan/internal/model/nested"
	"github.com/rootspan/rootspan/internal/model/redact"
)

// An object's weight is the bytes of its strings, plus valueWeight for each value.
const (
	valueWeight = 32
	// maxWeight and maxMembers are beyond what the API server stores in practice.
	maxWeight  = 6 << 20
	maxMembers = 10_000

	// keptWeight is what is left of an object that is past them.
	keptWeight = 2 << 20
	// Each member that is kept gets minShare, except that the fields of an ordinary struct all stay.
	minShare   = 512
	structSize = 48
	// minCutText keeps a cut far from both ends of a text. Only the ends are shown, and a cut there could
	// split a credential.
	minCutText = 64 << 10
)

// bounded returns the object, or a smaller copy of one that is oversize. Each
// step of projecting makes a copy, so this comes first.
func bounded(obj tree) tree {
	if spend(obj, maxWeight) >= 0 {
		return obj
	}
	return nested.Map(shrink(obj, keptWeight))
}

// spend returns what is left of a budget after a node. It stops once that is below zero.
func spend(node any, budget int) int {
	budget -= valueWeight
	switch node := node.(type) {
	case string:
		return budget - len(node)
	case []any:
		if len(node) > maxMembers {
			return -1
		}
		for i := 0; i < len(node) && budget >= 0; i++ {
			budget = spend(node[i], budget)
		}
	case tree:
		if len(node) > maxMembers {
			return -1
		}
		for key, value := range node {
			if budget = spend(value, budget-len(key)); budget < 0 {
				break
			}
		}
	}
	return budget
}

// shrink shares a budget among the first members of a node.
func shrink(node any, budget int) any {
	if spend(node, budget) >= 0 {
		return node
	}
	switch node := node.(type) {
	case string:
		if budget >= minCutText {
			return cut(node, budget)
		}
		if len(node) > minShare {
			return redact.Mark(node)
		}
	case []any:
		kept := make([]any, min(len(node), budget/minShare))
		for i := range kept {
			kept[i] = shrink(node[i], budget/len(kept))
		}
		return kept
	case tree:
		kept, keys := tree{}, sortedKeys(node)
		if budget < minShare {
			return kept
		}
		keys = keys[:min(len(keys), max(budget/minShare, structSize))]
		for _, key := range keys {
			if len(key) <= minShare {
				kept[key] = shrink(node[key], budget/len(keys))
			}
		}
		return kept
	}
	return node
}
