package config

import (
	"encoding"
	"fmt"
	"reflect"
	"time"
)

// Field is one setting.
type Field struct {
	Key    string
	Value  any // as a settings file would give it
	Doc    string
	Secret bool
}

// Fields lists every setting, in the order of the manual.
func (s *Settings) Fields() []Field { return fieldsOf("", reflect.ValueOf(*s)) }

// Describe returns settings by their dotted keys, leaving out secrets. It takes a section of [Settings],
// or a list or struct that holds sections and single values with `key` tags.
func Describe(parts any) map[string]any { return valuesOf(fieldsOf("", reflect.ValueOf(parts))) }

func valuesOf(fields []Field) map[string]any {
	values := map[string]any{}
	for _, field := range fields {
		if field.Secret {
			continue
		}
		key := field.Key
		if _, taken := values[key]; taken || key == "" {
			key = fmt.Sprintf("%s#%d", key, len(values))
		}
		values[key] = field.Value
	}
	return values
}

func fieldsOf(key string, value reflect.Value) (fields []Field) {
	if value.Kind() == reflect.Interface || value.Kind() == reflect.Pointer {
		return fieldsOf(key, value.Elem())
	}
	if !value.IsValid() {
		return nil
	}
	if parts, ok := value.Interface().([]any); ok {
		for _, part := range parts {
			fields = append(fields, fieldsOf(key, reflect.ValueOf(part))...)
		}
		return fields
	}
	if value.Kind() != reflect.Struct {
		return []Field{{Key: key, Value: plain(value.Interface())}}
	}
	for section := range reflect.TypeFor[Settings]().Fields() {
		if section.Type == value.Type() {
			key = section.Tag.Get("key")
		}
	}
	for field, inner := range value.Fields() {
		name, tagged := field.Tag.Lookup("key")
		if !tagged {
			name = field.Name
		}
		if key != "" {
			name = key + "." + name
		}
		found := fieldsOf(name, inner)
		if inner.Kind() != reflect.Struct && len(found) == 1 {
			found[0].Doc, found[0].Secret = field.Tag.Get("doc"), field.Tag.Get("secret") != ""
		}
		fields = append(fields, found...)
	}
	return fields
}

func plain(value any) any {
	switch typed := value.(type) {
	case time.Duration:
		return typed.String()
	case encoding.TextMarshaler:
		text, _ := typed.MarshalText() // a date always has a text
		return string(text)
	}
	return value
}
