package schedule

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb"
)

func saveAged(t *testing.T, path, content string, age time.Duration) string {
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age).Truncate(time.Second)))
	return path
}

func TestInbox(t *testing.T) {
	dir := t.TempDir()
	save := func(name, content string, age time.Duration) string {
		return saveAged(t, filepath.Join(dir, name), content, age)
	}
	sets := [][]string{
		{save("old", "1", time.Hour)}, {save("fresh", "1", 0), save("its part", "1", time.Hour)},
		{save("from a fast clock", "1", -time.Hour), save("another part", "1", time.Hour)}, {save("known", "123", time.Hour)},
	}
	known, err := os.Stat(sets[3][0])
	require.NoError(t, err)
	stored := map[string]string{"gone": "1 1", sets[3][0]: fmt.Sprintf("3 %d", known.ModTime().UnixNano())} // as every release has stored it
	inbox := Sort(sets, graphdb.ScheduleMemory{Files: stored}, "", time.Minute)
	require.Equal(t, [][]string{sets[0], sets[2]}, inbox.Ready)
	require.Equal(t, sets[1], inbox.Waiting)
	require.False(t, inbox.Disturbed(sets[2]))
	inbox.Loaded(sets[2])
	save("old", "12", time.Hour)
	require.True(t, inbox.Disturbed(sets[0]))
	require.Len(t, inbox.Memory().Files, 3)

	require.Equal(t, sets[:1], Sort(sets, inbox.Memory(), "", time.Minute).Ready)
	save("another part", "12", time.Hour)
	require.Equal(t, [][]string{sets[0], sets[2]}, Sort(sets, inbox.Memory(), "", time.Minute).Ready, "a set is read again as a whole")

	away := Sort(nil, inbox.Memory(), "", time.Minute)
	away.Unlisted(dir, errors.New("not mounted"))
	require.Equal(t, inbox.Memory().Files, away.Memory().Files)
}

func TestAFileThatIsSetAsideIsTriedAgainOnlyWithReason(t *testing.T) {
	sets := [][]string{{saveAged(t, filepath.Join(t.TempDir(), "bad"), "1", time.Hour)}}
	inbox := Sort(sets, graphdb.ScheduleMemory{}, "as before", 0)
	require.True(t, inbox.SetAside(sets[0], errors.New("bad")))
	memory := inbox.Memory()

	inbox = Sort(sets, memory, "as before", 0)
	require.Empty(t, inbox.Ready)
	require.Equal(t, memory, inbox.Memory())
	require.Empty(t, Sort(nil, memory, "as before", 0).Memory().SetAside, "it is gone")

	inbox = Sort(sets, memory, "other settings", 0)
	require.Equal(t, sets, inbox.Ready)
	require.False(t, inbox.SetAside(sets[0], errors.New("bad")), "the same reason is no news")
	require.Equal(t, memory.SetAside[0].Since, inbox.Memory().SetAside[0].Since)

	later := inbox.Memory()
	later.SetAside[0].Tried = time.Now().Add(-retryAfter)
	require.Equal(t, sets, Sort(sets, later, "other settings", 0).Ready)

	require.NoError(t, os.Chmod(sets[0][0], 0o400))
	require.Equal(t, sets, Sort(sets, memory, "as before", 0).Ready)
}
