//go:build !linux

package schedule

func openForWriting(string) bool { return false }
