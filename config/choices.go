package config

import (
	"fmt"
	"slices"
	"strings"
)

// oneOf checks that a setting has one of the allowed values.
func oneOf[T ~string](key string, value T, allowed ...T) error {
	var names []string
	for _, name := range allowed {
		if name != "" {
			names = append(names, string(name))
		}
	}
	return check(slices.Contains(allowed, value), key, fmt.Sprintf("%q", value), "one of "+strings.Join(names, ", "))
}
