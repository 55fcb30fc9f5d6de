// Package outputs tells the files that stakegraph wrote from the user's, so that it never replaces
// one of theirs, and never reads one of its own as an input.
package outputs

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// ListFile is the hidden file in which a folder lists the tables that were written there.
const ListFile = ".stakegraph-files.json"

// Folder is a folder that may have outputs.
type Folder struct {
	path string
	// Digests has, by a table's name, the digest of what was last written, and of what that was to
	// replace. So the list holds whichever of the two a killed run leaves.
	Digests map[string][]uint64 `json:"digests"`
}

// Open reads a folder's list. One that is missing or damaged lists nothing.
func Open(path string) *Folder {
	f := &Folder{path: path}
	if text, err := os.ReadFile(filepath.Join(path, ListFile)); err != nil || json.Unmarshal(text, f) != nil || f.Digests == nil {
		f.Digests = map[string][]uint64{}
	}
	return f
}

// signatures match the start of the files that name their maker, by extension.
var signatures = map[string]*regexp.Regexp{
	".html": regexp.MustCompile(`<title>stakegraph report`),
	".htm":  regexp.MustCompile(`<title>stakegraph report`),
	".gexf": regexp.MustCompile(`<creator>stakegraph</creator>`),
	".json": regexp.MustCompile(`^\{\s*"format": \d+,\s*"version": "[^"]*",\s*"asOf": `),
}

func signatureOf(name string) *regexp.Regexp { return signatures[strings.ToLower(filepath.Ext(name))] }

// Wrote reports whether stakegraph wrote a file of the folder. A table that has been edited since is the user's.
func (f *Folder) Wrote(name string) bool {
	if signature := signatureOf(name); signature != nil {
		return signature.Match(f.start(name))
	}
	if digests, listed := f.Digests[name]; listed {
		digest, err := digestOf(filepath.Join(f.path, name))
		return err == nil && slices.Contains(digests, digest)
	}
	return f.wroteUnlisted(name)
}

// Expect lists a file that is about to be moved into the folder, unless such a file names its maker.
func (f *Folder) Expect(name, staged string) error {
	if signatureOf(name) != nil {
		return nil
	}
	digest, err := digestOf(staged)
	f.Digests[name] = []uint64{digest}
	if earlier, err := digestOf(filepath.Join(f.path, name)); err == nil && earlier != digest {
		f.Digests[name] = append(f.Digests[name], earlier)
	}
	return err
}

var (
	tableName = regexp.MustCompile(`^(shareholders|stocks|communities|links-[a-z]+)\.(csv|parquet)$`)
	// A spreadsheet that saves one of these again ends the line otherwise.
	tableStart = regexp.MustCompile("^(PAR1|\uFEFF(id,name,(nominee|fullName,sector)|job,community,sizeRank|source,target)[^\r\n]*\n)")
)

// wroteUnlisted knows the tables of a folder that has lost its list, or is older than lists: they have
// our names and headers, and lie beside the other files of a run or an export.
func (f *Folder) wroteUnlisted(name string) bool {
	if !tableName.MatchString(name) || !tableStart.Match(f.start(name)) {
		return false
	}
	extension := filepath.Ext(name)
	return extension == ".csv" && f.Wrote("summary.json") || tableStart.Match(f.start("communities"+extension)) && tableStart.Match(f.start("links-ownership"+extension))
}

func (f *Folder) start(name string) []byte { return startOf(filepath.Join(f.path, name)) }

func startOf(path string) []byte {
	const enough = 16 << 10
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	var start bytes.Buffer
	_, _ = io.CopyN(&start, file, enough) // what cannot be read matches nothing
	return start.Bytes()
}

func digestOf(path string) (uint64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	hash := xxh3.New()
	_, err = io.Copy(hash, file)
	return hash.Sum64(), err
}
