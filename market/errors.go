package market

import "fmt"

// InputError is a fault in what the user gave: a file, a flag or a setting.
// Its message names the cause and, where there is one, the remedy.
type InputError struct {
	File    string // empty when no one file is at fault
	Line    int    // from 1; 0 when no one line is
	Message string
}

// BadInput returns an [InputError] that concerns no one file.
func BadInput(format string, args ...any) error {
	return &InputError{Message: fmt.Sprintf(format, args...)}
}

// Complaint returns an [InputError] about a file, and a line of it unless that is 0.
func Complaint(file string, line int, format string, args ...any) *InputError {
	return &InputError{File: file, Line: line, Message: fmt.Sprintf(format, args...)}
}

func (e *InputError) Error() string {
	switch {
	case e.File == "":
		return e.Message
	case e.Line == 0:
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}
