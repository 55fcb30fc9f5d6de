package kernel

import (
	"sync"
	"unsafe"
)

// The product is blocked after Goto and van de Geijn: a block of b stays in the second-level cache, a strip of a in
// the first, and a tile of c in registers.
const (
	blockDepth = 256
	blockBytes = 1920 // of one row of a block of b; a multiple of every tile's width
	// inPlaceBytes is the span up to which an operand is cached well enough that copying it would not pay.
	inPlaceBytes = 96 << 10
	maxTileRows  = 8
	maxTileBytes = 192
	// A transposed a is packed many strips at a time, so that it is read in long runs. The odd stride spreads a strip
	// over the sets of the cache.
	stripsRows, stripsStride = 96, 104
)

// workspace holds packed operands. The first field is aligned because the whole is a large allocation.
type workspace struct {
	block  [blockDepth * blockBytes / 8]float64
	strips [blockDepth * stripsStride]float64
	saved  [maxTileRows * maxTileBytes / 8]float64
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Gemm sets c = alpha·a·b + beta·c on the calling goroutine, without allocating. Pass a.T() or b.T() for a
// transposed operand; c is row-major. With beta = 0, c need not be initialised.
func Gemm[T Float](alpha T, a, b Matrix[T], beta T, c Matrix[T]) {
	checkProduct(a, b, c)
	product[T]{set: widest(), alpha: alpha, beta: beta, a: a, b: b, c: c}.run()
}

func checkProduct[T Float](a, b, c Matrix[T]) {
	if a.Rows != c.Rows || b.Cols != c.Cols || a.Cols != b.Rows || c.ColStride != 1 ||
		!a.inBounds() || !b.inBounds() || !c.inBounds() {
		panic("kernel: the shapes of a matrix product do not match")
	}
}

// product is c = alpha·a·b + beta·c.
type product[T Float] struct {
	set         instructionSet
	alpha, beta T
	a, b, c     Matrix[T]
	// With upper set, only the elements (i, j) with i <= j+diagonal are computed.
	upper    bool
	diagonal int
}

func (p product[T]) run() {
	if p.c.Rows == 0 || p.c.Cols == 0 {
		return
	}
	if p.a.Cols == 0 {
		p.scale()
		return
	}
	work := workspaces.Get().(*workspace)
	defer workspaces.Put(work)
	width := blockBytes / sizeOf[T]()
	// Equal depths avoid a last block too shallow to repay its pass over c.
	depth := ceilDiv(p.a.Cols, ceilDiv(p.a.Cols, blockDepth))
	for left := 0; left < p.c.Cols; left += width {
		right := min(left+width, p.c.Cols)
		for front := 0; front < p.a.Cols; front += depth {
			p.block(work, left, right, front, min(front+depth, p.a.Cols))
		}
	}
}

// block adds the terms [front, back) of the sums in columns [left, right) of c.
func (p *product[T]) block(work *workspace, left, right, front, back int) {
	size := sizeOf[T]()
	tileRows, tileBytes := p.set.tileShape()
	tileCols, depth := tileBytes/size, back-front
	t := tile{depth: depth, cStride: p.c.RowStride * size, alpha: float64(p.alpha), beta: 1}
	if front == 0 {
		t.beta = float64(p.beta)
	}

	b := p.b.Slice(front, back, left, right)
	panels, panelStep := b.Data, tileCols
	t.bStride = b.RowStride * size
	if b.ColStride != 1 || (depth*t.bStride > inPlaceBytes && p.c.Rows > 2*tileRows) {
		panels, panelStep, t.bStride = viewAs[T](work.block[:]), tileCols*depth, tileBytes
		packPanels(p.set, panels, tileCols, b)
	}
	packStrips := p.a.ColStride != 1 && depth*p.a.ColStride*size > inPlaceBytes && b.Cols > tileCols

	for top := 0; top < p.c.Rows; top += tileRows {
		if p.upper && top >= right+p.diagonal {
			break
		}
		t.rows = min(tileRows, p.c.Rows-top)
		a := p.a.Slice(top, top+t.rows, front, back)
		if packStrips {
			strips := viewAs[T](work.strips[:])
			if top%stripsRows == 0 {
				pack(p.set, strips, stripsStride, p.a.Slice(top, min(top+stripsRows, p.a.Rows), front, back).T())
			}
			a.Data, a.RowStride, a.ColStride = strips[top%stripsRows:], 1, stripsStride
		}
		t.a, t.aRowStride, t.aColStride = unsafe.Pointer(&a.Data[0]), a.RowStride*size, a.ColStride*size
		for j, panel := left, 0; j < right; j, panel = j+tileCols, panel+panelStep {
			t.cols = min(tileCols, right-j)
			if p.upper && top >= j+t.cols+p.diagonal {
				continue
			}
			t.b, t.c = unsafe.Pointer(&panels[panel]), unsafe.Pointer(&p.c.Data[top*p.c.RowStride+j])
			if p.upper && top+t.rows-1 > j+p.diagonal {
				p.diagonalTile(work, &t, top, j)
			} else {
				multiplyTile[T](p.set, &t)
			}
		}
	}
}

// diagonalTile computes a whole tile, then puts back what was below the diagonal.
func (p *product[T]) diagonalTile(work *workspace, t *tile, top, left int) {
	c := p.c.Slice(top, top+t.rows, left, left+t.cols)
	saved := Dense(c.Rows, c.Cols, viewAs[T](work.saved[:]))
	pack(p.set, saved.Data, c.Cols, c)
	multiplyTile[T](p.set, t)
	for i := range c.Rows {
		copy(c.Row(i), saved.Row(i)[:p.firstColumn(top+i, left, c.Cols)])
	}
}

// firstColumn returns how many of the n elements from (row, left) on are left alone.
func (p *product[T]) firstColumn(row, left, n int) int {
	if !p.upper {
		return 0
	}
	return min(max(row-p.diagonal-left, 0), n)
}

// packPanels copies each width columns of m into a row-major panel of their own, reading m in the order it is stored.
func packPanels[T Float](set instructionSet, dst []T, width int, m Matrix[T]) {
	height := m.Rows
	if m.ColStride == 1 {
		height = maxTileRows
	}
	for i := 0; i < m.Rows; i += height {
		for j := 0; j < m.Cols; j += width {
			pack(set, dst[j*m.Rows+i*width:], width, m.Slice(i, min(i+height, m.Rows), j, min(j+width, m.Cols)))
		}
	}
}

// pack copies m into dst, row-major with the given stride.
func pack[T Float](set instructionSet, dst []T, stride int, m Matrix[T]) {
	if m.ColStride != 1 {
		transpose(set, dst, stride, m.T())
		return
	}
	for i := range m.Rows {
		copy(dst[i*stride:], m.Row(i))
	}
}

// scale is the product of operands with no terms.
func (p *product[T]) scale() {
	for i := range p.c.Rows {
		Scale(p.beta, p.c.Row(i)[p.firstColumn(i, 0, p.c.Cols):])
	}
}

func sizeOf[T Float]() int { return int(unsafe.Sizeof(T(0))) }

func viewAs[T Float](buffer []float64) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(&buffer[0])), len(buffer)*8/sizeOf[T]())
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
