package config

// Correlation is the correlation section.
type Correlation struct{}

func defaultCorrelation() Correlation { return Correlation{} }

func (Correlation) validate() error { return nil }
