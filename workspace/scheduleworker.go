package workspace

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/workspace/schedule"
	"github.com/stakegraph/stakegraph/workspace/temporal"
)

// inputsName stands for this worker's inputs. The same path is another folder on another machine, so the workspace
// gets a random name. That outlasts a container, unlike the host's name, which serves where it cannot be saved.
func (w *Workspace) inputsName() string {
	path := filepath.Join(w.stateDir(), "worker-name")
	if os.MkdirAll(w.stateDir(), 0o700) == nil {
		if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			_, _ = file.WriteString(rand.Text()) // reading it back tells
			_ = file.Close()
		}
	}
	name, _ := os.ReadFile(path)
	if len(name) == 0 {
		host, _ := os.Hostname()
		name = []byte(host)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(name, w.watched())))
}

// requireInputs keeps a worker from a schedule's files and report unless it has the schedule's inputs, and returns
// what is known of those afterwards. The first worker to find a file settles which they are. Any other has to find
// a file that was loaded from them, just as it was.
func (w *Workspace) requireInputs(ctx context.Context, db *graphdb.DB, own string, known temporal.Inputs) (temporal.Inputs, error) {
	memory, err := db.ScheduleMemory(ctx)
	if err != nil {
		return known, err
	}
	files, unlisted := loader.Present(w.watched())
	var why string
	switch {
	case len(w.watched()) == 0 && known.Expected:
		why = "it has no schedule.inputs"
	case len(files) == 0 && len(unlisted) > 0:
		why = unlisted[0].Error()
	case known.Name != "" && known.Name != own && !schedule.AnyLoaded(files, memory):
		why = "its schedule.inputs have none of the files that were loaded from them"
	case len(files) == 0:
		return known, nil
	default:
		return temporal.Inputs{Expected: true, Name: own}, nil
	}
	w.log.Warn().Msg("leaving the schedule's files to another worker: " + prose.Printable(why))
	host, _ := os.Hostname()
	return known, fmt.Errorf("%w (on %s: %s); start one that has them, or if they have moved, remove the schedule and set it again", temporal.ErrNoInputs, host, why)
}
