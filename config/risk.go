package config

// Risk is the risk section.
type Risk struct{}

func defaultRisk() Risk { return Risk{} }

func (Risk) validate() error { return nil }
