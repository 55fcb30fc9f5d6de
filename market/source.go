package market

import "time"

// Source is one table as it was loaded: a file, a sheet of a workbook, or a file in a zip.
type Source struct {
	// ID follows from Digest and Read, so the same bytes read in the same way are the same source.
	ID     string `json:"id"`
	File   string `json:"file"` // the table's full name
	Path   string `json:"path"` // the file on disk, which a workbook's or a zip's tables share
	Kind   Kind   `json:"kind"`
	Digest string `json:"digest"` // the SHA-256 of the bytes
	Read   string `json:"read"`   // how they were understood, as JSON
	Rows   int    `json:"rows"`
	First  Date   `json:"firstDate,omitempty"`
	Last   Date   `json:"lastDate,omitempty"`

	Mode     Mode      `json:"mode,omitempty"`
	LoadedAt time.Time `json:"loadedAt"`
}

// Mode says what becomes of stored rows that a load omits or contradicts.
type Mode string

// The modes of a load.
const (
	Ask     Mode = ""        // refuse, and ask for one of the others
	Merge   Mode = "merge"   // the new values win, and the rows that are omitted stay
	Replace Mode = "replace" // the new values win, and the rows that are omitted go
)

// Input is a source that has been read, with its rows.
type Input struct {
	Source Source
	Name   string // as the user gave it, for messages
	Rows   *Rows
	// Gathered says that the user did not name the file, but its folder or a glob.
	Gathered bool
	// Continues has the ids of the sources that were made of the file's beginning. It takes their place.
	Continues []string
}
