package vector

import (
	"math"
	"math/rand/v2"
)

// forest is a random forest of extremely randomised trees, each a list of nodes with its root first.
type forest [][]node

// node is a split, whose lower branch is the next node, or a leaf if Upper is 0.
type node struct {
	_       struct{} `cbor:",toarray"`
	Feature uint16
	Upper   uint16
	// Value is a split's threshold, or the share of a leaf's pairs that are of one person.
	Value float32
}

const (
	forestTrees = 64
	// forestDepth bounds a tree to 2,047 nodes.
	forestDepth = 10
	// leafPairs is the fewest pairs that a leaf rests on.
	leafPairs = 12
	// splitTrials is how many random splits a node chooses among.
	splitTrials = 16
)

func growForest(pairs []pair, random *rand.Rand) forest {
	trees := make(forest, forestTrees)
	for t := range trees {
		bag := make([]pair, len(pairs))
		for i := range bag {
			bag[i] = pairs[random.IntN(len(pairs))]
		}
		trees[t] = grow(nil, bag, forestDepth, random)
	}
	return trees
}

// grow appends the subtree of some pairs, which it reorders.
func grow(tree []node, pairs []pair, depth int, random *rand.Rand) []node {
	at, same := len(tree), 0
	for _, p := range pairs {
		if p.same {
			same++
		}
	}
	tree = append(tree, node{Value: float32(same) / float32(len(pairs))})
	if depth == 0 || same == 0 || same == len(pairs) {
		return tree
	}
	split, found := bestSplit(pairs, same, random)
	if !found {
		return tree
	}
	lower := 0
	for i, p := range pairs {
		if split.below(p.x) {
			pairs[lower], pairs[i] = p, pairs[lower]
			lower++
		}
	}
	tree = grow(tree, pairs[:lower], depth-1, random)
	split.Upper = uint16(len(tree)) //nolint:gosec // forestDepth bounds it
	tree[at] = split
	return grow(tree, pairs[lower:], depth-1, random)
}

func (n node) below(x []float64) bool { return x[n.Feature] < float64(n.Value) }

// bestSplit returns the random split that leaves the least Gini impurity.
func bestSplit(pairs []pair, same int, random *rand.Rand) (best node, found bool) {
	impurity := func(same, all int) float64 { return float64(same*(all-same)) / float64(all) }
	least := impurity(same, len(pairs))
	for range splitTrials {
		feature := random.IntN(len(pairs[0].x))
		split := node{Feature: uint16(feature), Value: float32(pairs[random.IntN(len(pairs))].x[feature])} //nolint:gosec // vectors are short
		lower, lowerSame := 0, 0
		for _, p := range pairs {
			if split.below(p.x) {
				if lower++; p.same {
					lowerSame++
				}
			}
		}
		if min(lower, len(pairs)-lower) < leafPairs {
			continue
		}
		if left := impurity(lowerSame, lower) + impurity(same-lowerSame, len(pairs)-lower); left < least {
			best, found, least = split, true, left
		}
	}
	return best, found
}

// score returns the trees' mean vote, as log-odds of one person.
func (f forest) score(x []float64) float64 {
	const doubt = 0.25 // of a tree, which keeps a unanimous vote finite
	var votes float64
	for _, tree := range f {
		i := 0
		for tree[i].Upper != 0 {
			if tree[i].below(x) {
				i++
			} else {
				i = int(tree[i].Upper)
			}
		}
		votes += float64(tree[i].Value)
	}
	return math.Log((votes + doubt) / (float64(len(f)) - votes + doubt))
}

// suits reports whether every walk through a stored forest ends, on inputs of a width.
func (f forest) suits(width int) bool {
	for _, tree := range f {
		for i, n := range tree {
			if n.Upper != 0 && (int(n.Feature) >= width || int(n.Upper) <= i || int(n.Upper) >= len(tree)) {
				return false
			}
		}
		if len(tree) == 0 {
			return false
		}
	}
	return true
}
