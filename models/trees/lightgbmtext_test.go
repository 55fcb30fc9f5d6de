package trees

import (
	"fmt"
	"math"
	"strings"

	"github.com/stakegraph/stakegraph/models/internal/tree"
)

// lightGBMText writes a boosted model in LightGBM's text format, so that LightGBM itself can check our
// predictions and SHAP values. It must be given the features in the order of the model's schema, with a
// category as its index in Levels and a missing value as NaN.
func lightGBMText(m *model) string {
	names := make([]string, len(m.binners))
	for j := range names {
		names[j] = fmt.Sprint("feature", j)
	}
	objective := "regression"
	if m.logOdds() {
		objective = "binary sigmoid:1"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "tree\nversion=v4\nnum_class=1\nnum_tree_per_iteration=1\nlabel_index=0\nmax_feature_idx=%d\nobjective=%s\n", len(m.binners)-1, objective)
	writeList(&text, "feature_names", names)
	writeList(&text, "feature_infos", lightGBMRanges(m.binners))

	// The format has no base score, so the first tree carries it.
	boosted := m.layers[0].ensembles[0]
	trees, base := boosted.trees, boosted.base
	if len(trees) == 0 {
		trees = []tree.Tree{{Nodes: []tree.Node{{Cover: 1}}}}
	}
	for i := range trees {
		fmt.Fprintf(&text, "\nTree=%d\n", i)
		flat := flatTree{source: &trees[i], binners: m.binners, base: base, setBounds: []int{0}}
		flat.add(0)
		flat.write(&text)
		base = 0
	}
	text.WriteString("\nend of trees\n")
	return text.String()
}

func writeList[T any](text *strings.Builder, key string, values []T) {
	text.WriteString(key + "=")
	for i, value := range values {
		if i > 0 {
			text.WriteByte(' ')
		}
		fmt.Fprint(text, value)
	}
	text.WriteByte('\n')
}

// lightGBMRanges describes each feature's values. The span of the edges stands in for that of the numbers.
func lightGBMRanges(binners []tree.Binner) []string {
	ranges := make([]string, len(binners))
	for j, binner := range binners {
		switch {
		case len(binner.Levels) > 0:
			ranges[j] = "-1"
			for _, level := range binner.Levels {
				ranges[j] += fmt.Sprint(":", level)
			}
		case len(binner.Edges) > 0:
			ranges[j] = fmt.Sprintf("[%v:%v]", binner.Edges[0], binner.Edges[len(binner.Edges)-1])
		default:
			ranges[j] = "none"
		}
	}
	return ranges
}

// Bits of LightGBM's decision_type.
const (
	categoricalSplit = 1
	missingGoesLeft  = 2
	missingIsNaN     = 8
)

// flatTree is a tree as LightGBM lists it: splits and leaves numbered apart, with
// leaf i referred to as ^i.
type flatTree struct {
	source  *tree.Tree
	binners []tree.Binner
	base    float64

	features, decisions, lefts, rights []int
	gains, thresholds                  []float64
	splitCovers, leafCovers            []int32
	leafValues                         []float64
	setBounds                          []int
	setWords                           []uint32
}

func (f *flatTree) add(index int32) int {
	node := &f.source.Nodes[index]
	if node.Leaf() {
		f.leafValues, f.leafCovers = append(f.leafValues, f.base+node.Value), append(f.leafCovers, node.Cover)
		return ^(len(f.leafValues) - 1)
	}
	at := len(f.features)
	decision, threshold := f.test(node)
	f.features, f.gains = append(f.features, int(node.Feature)), append(f.gains, node.Value)
	f.decisions, f.thresholds = append(f.decisions, decision), append(f.thresholds, threshold)
	f.splitCovers, f.lefts, f.rights = append(f.splitCovers, node.Cover), append(f.lefts, 0), append(f.rights, 0)
	left, right := f.add(node.Left), f.add(node.Left+1)
	f.lefts[at], f.rights[at] = left, right
	return at
}

// test returns a split's decision type and threshold. A categorical split's threshold is the index of its set.
func (f *flatTree) test(node *tree.Node) (decision int, threshold float64) {
	binner := f.binners[node.Feature]
	if node.Set != 0 {
		words := make([]uint32, binner.Levels[len(binner.Levels)-1]/32+1)
		for i, level := range binner.Levels {
			if f.source.Sets[node.Set-1].Has(uint8(i + 1)) {
				words[level/32] |= 1 << (level % 32)
			}
		}
		f.setWords = append(f.setWords, words...)
		f.setBounds = append(f.setBounds, len(f.setWords))
		return missingIsNaN | categoricalSplit, float64(len(f.setBounds) - 2)
	}
	decision, threshold = missingIsNaN, -math.MaxFloat64
	if node.Low == 0 {
		decision |= missingGoesLeft
	}
	if node.High > 0 {
		threshold = binner.Edges[node.High-1]
	}
	return decision, threshold
}

func (f *flatTree) write(text *strings.Builder) {
	fmt.Fprintf(text, "num_leaves=%d\nnum_cat=%d\n", len(f.leafValues), len(f.setBounds)-1)
	writeList(text, "split_feature", f.features)
	writeList(text, "split_gain", f.gains)
	writeList(text, "threshold", f.thresholds)
	writeList(text, "decision_type", f.decisions)
	writeList(text, "left_child", f.lefts)
	writeList(text, "right_child", f.rights)
	writeList(text, "leaf_value", f.leafValues)
	writeList(text, "leaf_count", f.leafCovers)
	writeList(text, "internal_count", f.splitCovers)
	if len(f.setWords) > 0 {
		writeList(text, "cat_boundaries", f.setBounds)
		writeList(text, "cat_threshold", f.setWords)
	}
	text.WriteString("shrinkage=1\n\n")
}
