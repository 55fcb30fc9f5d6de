package config

import "errors"

// Log configures the lines written to standard error.
type Log struct {
	Level  string `key:"level" doc:"debug, info, warn or error."`
	Format string `key:"format" doc:"text, or json for a log collector."`
}

func defaultLog() Log { return Log{Level: "info", Format: "text"} }

func (l Log) validate() error {
	return errors.Join(oneOf("log.level", l.Level, "debug", "info", "warn", "error"), oneOf("log.format", l.Format, "text", "json"))
}
