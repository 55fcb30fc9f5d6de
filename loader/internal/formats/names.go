package formats

import (
	"slices"
	"strings"
)

// IsTableName reports whether a path, with slashes, looks like that of a table or an archive of them.
// It includes .xls, so that such a file gets a message and is not passed over.
func IsTableName(path string) bool {
	extensions := []string{".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".parquet", ".pq", ".gz", ".zip"}
	return !slices.ContainsFunc(strings.Split(path, "/"), IsHidden) &&
		slices.ContainsFunc(extensions, func(extension string) bool { return strings.HasSuffix(strings.ToLower(path), extension) })
}

// IsHidden includes the lock files of Excel and the resource folders in zips made on a Mac.
func IsHidden(name string) bool {
	return strings.HasPrefix(name, ".") && name != "." || strings.HasPrefix(name, "~$") || name == "__MACOSX"
}
