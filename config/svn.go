package config

// SVN is the svn section.
type SVN struct{}

func defaultSVN() SVN { return SVN{} }

func (SVN) validate() error { return nil }
