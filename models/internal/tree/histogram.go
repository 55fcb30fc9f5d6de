package tree

// lanes is how many features share a block.
const lanes = 8

// packed holds a gradient in its high 32 bits and a Hessian in its low 32, both in
// fixed point. One addition sums both, and integer sums are exact: they do not depend
// on the order of rows or threads, and a parent minus one child is the other.
type packed int64

func pack(g, h int32) packed { return packed(g)<<32 | packed(uint32(h)) }
func (p packed) g() int32    { return int32(p >> 32) }
func (p packed) h() int32    { return int32(p) }
func (p packed) sums() sums  { return sums{float64(p.g()), float64(p.h())} }

// block is the histograms of eight features, interleaved so that one vector
// instruction works on the same bin of all eight.
type block [binCount][lanes]packed

// bounds is a search's constants, as the screening kernel takes them.
type bounds struct {
	g, h, minH int32
	l2         float32
}

// passWidth is how many features one pass over the rows counts: two blocks.
const passWidth = 2 * lanes

// accumulateGo adds each row's gradient to its bin in each of the first width
// features, at most passWidth. A row's bins start at bins[row*stride].
func accumulateGo(blocks []block, bins []uint8, stride, width int, rows []int32, gradients []packed) {
	for _, row := range rows {
		gradient := gradients[row]
		for j, bin := range bins[int(row)*stride:][:width] {
			blocks[j/lanes][bin][j%lanes] += gradient
		}
	}
}

// subtractGo takes part from whole, bin by bin.
func subtractGo(whole, part [][lanes]packed) {
	for bin := range whole {
		for lane := range lanes {
			whole[bin][lane] -= part[bin][lane]
		}
	}
}

// screenGo raises each lane's score to the best G_L²/(H_L+λ) + G_R²/(H_R+λ) of any
// allowed split that sends a prefix of the bins left. The conversions forbid fused
// multiply-adds, so that every processor rounds alike.
func screenGo(bins [][lanes]packed, limits *bounds, scores *[lanes]float32) {
	for lane := range lanes {
		var left packed
		for bin := range bins {
			if bins[bin][lane] == 0 {
				continue
			}
			left += bins[bin][lane]
			if min(left.h(), limits.h-left.h()) < limits.minH {
				continue
			}
			leftG, rightG := float32(left.g()), float32(limits.g-left.g())
			leftH, rightH := float32(left.h())+limits.l2, float32(limits.h-left.h())+limits.l2
			if score := (float32(leftG*leftG*rightH) + float32(rightG*rightG*leftH)) / (leftH * rightH); score > scores[lane] {
				scores[lane] = score
			}
		}
	}
}
