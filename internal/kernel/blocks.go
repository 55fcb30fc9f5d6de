package kernel

import (
	"context"

	"github.com/stakegraph/stakegraph/internal/parallel"
)

// parallelWork is the number of multiplications below which waking another processor costs more than it saves.
const parallelWork = 4 << 20

// ParallelGemm is [Gemm] on all processors, with the same result bit for bit. It stops early, with the context's
// error, when that ends.
func ParallelGemm[T Float](ctx context.Context, alpha T, a, b Matrix[T], beta T, c Matrix[T]) error {
	checkProduct(a, b, c)
	return product[T]{set: widest(), alpha: alpha, beta: beta, a: a, b: b, c: c}.spread(ctx)
}

// UpperGemm is [ParallelGemm] for a square c whose upper triangle alone is wanted, in half the time. With b = a.T()
// it is the Gram matrix of a's rows. What lies below the diagonal is left as it was.
func UpperGemm[T Float](ctx context.Context, alpha T, a, b Matrix[T], beta T, c Matrix[T]) error {
	checkProduct(a, b, c)
	return product[T]{set: widest(), alpha: alpha, beta: beta, a: a, b: b, c: c, upper: true}.spread(ctx)
}

// spread cuts c into bands of columns, each of which packs its own part of b, and into bands of rows where those
// are too few to go round.
func (p product[T]) spread(ctx context.Context) error {
	rows, cols := p.c.Rows, p.c.Cols
	if rows*cols*p.a.Cols < parallelWork {
		p.run()
		return ctx.Err()
	}
	tileRows, tileBytes := p.set.tileShape()
	tileCols, tasks := tileBytes/sizeOf[T](), 2*parallel.Workers()
	width := min(blockBytes/sizeOf[T](), max(4, ceilDiv(cols, tasks*tileCols))*tileCols)
	across := ceilDiv(cols, width)
	height := ceilDiv(rows, ceilDiv(tasks, across)*tileRows) * tileRows
	return parallel.For(ctx, across*ceilDiv(rows, height), func(_, task int) {
		// The rightmost bands of a triangle are the tallest, so they go first.
		top, left := task/across*height, (across-1-task%across)*width
		bottom, right := min(top+height, rows), min(left+width, cols)
		part := p
		part.a, part.b = p.a.Slice(top, bottom, 0, p.a.Cols), p.b.Slice(0, p.b.Rows, left, right)
		part.c, part.diagonal = p.c.Slice(top, bottom, left, right), left-top
		part.run()
	})
}
