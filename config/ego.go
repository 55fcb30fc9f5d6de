package config

// Ego is the ego section.
type Ego struct{}

func defaultEgo() Ego { return Ego{} }

func (Ego) validate() error { return nil }
