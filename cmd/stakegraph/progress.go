package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress draws one bar at a time on a terminal, and keeps log lines from running into it.
type progress struct {
	out        io.Writer
	onTerminal bool

	mutex sync.Mutex
	bar   *progressbar.ProgressBar
	what  string
	total int
}

func newProgress(out io.Writer, wanted bool) *progress {
	file, ok := out.(*os.File)
	return &progress{out: out, onTerminal: wanted && ok && term.IsTerminal(int(file.Fd()))}
}

// show says how far some work is. With no total it shows a spinner.
func (p *progress) show(what string, done, total int) {
	if !p.onTerminal {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if total <= 0 {
		total = -1
	}
	if p.bar == nil || what != p.what || total != p.total { // a bar that has been full is never drawn again
		p.erase()
		p.what, p.total, p.bar = what, total, progressbar.NewOptions(total,
			progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription(what), progressbar.OptionClearOnFinish(),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetRenderBlankState(true), progressbar.OptionThrottle(50*time.Millisecond),
		)
	}
	if total > 0 {
		_ = p.bar.Set(done) // a bar that cannot be drawn is no reason to stop
	}
}

func (p *progress) clear() {
	if p != nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.erase()
	}
}

func (p *progress) erase() {
	if p.bar != nil {
		_ = p.bar.Finish()
		_ = p.bar.Clear()
		p.bar = nil
	}
}

// Write prints a log line in the bar's place.
func (p *progress) Write(line []byte) (int, error) {
	p.clear()
	return p.out.Write(line)
}
