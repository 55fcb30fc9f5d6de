package config

// Control is the control section.
type Control struct{}

func defaultControl() Control { return Control{} }

func (Control) validate() error { return nil }
