package config

// Community is the community section.
type Community struct{}

func defaultCommunity() Community { return Community{} }

func (Community) validate() error { return nil }
