package local

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
)

// forceRecovery has Neo4j replay its log as far as it can be read, and put the rest aside in a zip file.
const forceRecovery = "internal.dbms.tx_log.fail_on_corrupted_log_files=false"

// Kill ends a server whose database has halted, so that the next start recovers all that was committed.
//
// Such a server must never shut down in good order. It still holds the buffer that it could not write to
// its transaction log, and would append the written part of it again, which leaves the log unreadable.
func (s Server) Kill(ctx context.Context) error {
	unlock, err := lockFile(ctx, s.home.path(lockName))
	if err != nil {
		return err
	}
	defer unlock()
	if !s.home.owns(s.PID) {
		return nil
	}
	return kill(ctx, s.PID)
}

// Diagnose says why the server's database has halted or did not start, and what to do.
func (s Server) Diagnose() error {
	if err := s.RequireRoom(0); err != nil {
		return err
	}
	text, _ := os.ReadFile(s.home.path(debugLog)) // without it, the advice is general
	log := string(text)
	log = log[max(0, strings.LastIndex(log, "Starting 'DatabaseId")):]
	// A recovery that runs out of room fails in the same words, and forcing it would cut the log there.
	if strings.Contains(log, "recovery not possible") && !strings.Contains(log, "No space left") {
		return fmt.Errorf("the local Neo4j cannot read its transaction log to the end (see %s).\n"+
			"If it was stopped after its disk had filled, the unreadable part was never committed. To drop it, keep a copy of %s and run once, in this workspace:\n"+
			"  stakegraph db start --set neo4j.conf=%s\n"+
			"Otherwise restore a backup, with 'stakegraph db restore --replace FILE'", s.home.path(debugLog), s.home.path(dataDir), forceRecovery)
	}
	folder, free, _ := s.home.freeSpace()
	return fmt.Errorf("the local Neo4j has halted, and the next command starts it again; %s says why, and %s has %s free",
		s.home.path(debugLog), folder, humanize.Bytes(free))
}
