package config

// Read is the read section.
type Read struct{}

func defaultRead() Read { return Read{} }

func (Read) validate() error { return nil }
