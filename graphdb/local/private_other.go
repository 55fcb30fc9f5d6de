//go:build !windows

package local

// makePrivate has nothing to do where files are private by the modes with which they are made.
func (h home) makePrivate() error { return nil }
