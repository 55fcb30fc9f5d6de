// Package parallel spreads loops over the processors that Go may use.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns how many workers a loop has at most, for sizing their scratch space.
func Workers() int { return runtime.GOMAXPROCS(0) }

// For calls work for each task in [0, tasks), handing tasks out in order as workers come free.
// It stops early, with the context's error, when that ends. Which worker gets a task varies, so
// a repeatable result may depend on the task but not on the worker.
func For(ctx context.Context, tasks int, work func(worker, task int)) error {
	var next atomic.Int64
	done := ctx.Done()
	loop := func(worker int) {
		for task := int(next.Add(1)) - 1; task < tasks; task = int(next.Add(1)) - 1 {
			select {
			case <-done:
				return
			default:
				work(worker, task)
			}
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(Workers(), tasks); worker++ {
		others.Go(func() { loop(worker) })
	}
	loop(0)
	others.Wait()
	return ctx.Err()
}

// Chunks is [For] over [0, n) in consecutive ranges of the given size.
func Chunks(ctx context.Context, n, size int, work func(worker, from, to int)) error {
	return For(ctx, (n+size-1)/size, func(worker, chunk int) { work(worker, chunk*size, min(n, (chunk+1)*size)) })
}
