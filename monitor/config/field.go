package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// A field is one labelled key of a Config.
type field struct {
	section, name, group string
	tag                  reflect.StructTag
	value                reflect.Value
}

func (c *Config) fields() []field { return fieldsOf(reflect.ValueOf(c).Elem()) }

func fieldsOf(sections reflect.Value) (fields []field) {
	for section, keys := range sections.Fields() {
		if section.Tag.Get("group") == "" {
			continue
		}
		for key, value := range keys.Fields() {
			if key.Tag.Get("label") != "" {
				group := cmp.Or(key.Tag.Get("group"), section.Tag.Get("group"))
				fields = append(fields, field{section.Tag.Get("toml"), key.Tag.Get("toml"), group, key.Tag, value})
			}
		}
	}
	return fields
}

// Settings describes every key for the Settings tab.
func (c *Config) Settings() []state.Setting { return describe(c.fields(), Default().fields()) }

func describe(fields, defaults []field) (settings []state.Setting) {
	groups := map[string]string{}
	for i, f := range fields {
		button, op, _ := strings.Cut(f.tag.Get("button"), "=")
		setting := state.Setting{
			Key: f.key(), Group: f.group, Label: f.tag.Get("label"), Help: f.tag.Get("help"), Unit: f.tag.Get("unit"),
			Kind: f.kind(), Choices: f.choices(), Value: format(f.value), Default: format(defaults[i].value),
			Shown: f.readable(f.value), ShownDefault: f.readable(defaults[i].value),
			Rare: f.tag.Get("rare") == "true", Button: button, ButtonOp: state.Op[string, string](op),
		}
		if parent, value, _ := strings.Cut(f.tag.Get("under"), "="); parent != "" {
			setting.Parent = f.section + "." + parent
			setting.ParentValue = cmp.Or(value, "true")
			setting.Group = groups[setting.Parent]
		}
		groups[setting.Key] = setting.Group
		settings = append(settings, setting)
	}
	return settings
}

func (f field) key() string { return f.section + "." + f.name }

func (f field) choices() []string {
	return strings.FieldsFunc(f.tag.Get("choices"), func(r rune) bool { return r == ',' })
}

func (f field) kind() state.SettingKind {
	kind := state.SettingNumber
	switch f.value.Interface().(type) {
	case bool:
		kind = state.SettingSwitch
	case Duration:
		kind = state.SettingDuration
	case string:
		kind = state.SettingText
		if len(f.choices()) > 0 {
			kind = state.SettingChoice
		}
	case []float64:
		kind = state.SettingNumbers
	case []string:
		kind = state.SettingList
	}
	return cmp.Or(state.SettingKind(f.tag.Get("kind")), kind)
}

func format(value reflect.Value) string {
	switch value.Kind() {
	case reflect.Float64:
		return strconv.FormatFloat(value.Float(), 'f', -1, 64)
	case reflect.Slice:
		var lines []string
		for _, item := range value.Seq2() {
			lines = append(lines, format(item))
		}
		return strings.Join(lines, "\n")
	default:
		return fmt.Sprint(value.Interface())
	}
}

// readable is format for people. What it gives, parse reads as the same value.
func (f field) readable(value reflect.Value) string {
	switch typed := value.Interface().(type) {
	case Duration:
		return typed.inWords()
	case int64:
		return words.Count(typed)
	case float64:
		return writeDecimal(typed, f.tag.Get("unit") == "$")
	case []float64:
		var items []string
		for _, item := range value.Seq2() {
			items = append(items, f.readable(item))
		}
		return strings.Join(items, ", ")
	default:
		return format(value)
	}
}

// parse reads a value as a person types it, with or without its unit.
func parse(text, unit string, into reflect.Value) (err error) {
	text = strings.TrimSpace(text)
	switch target := into.Addr().Interface().(type) {
	case *string:
		*target = text
	case *Command:
		*target = Command(text)
	case *Duration:
		target.Duration, err = parseDuration(text)
	case *bool:
		if *target, err = strconv.ParseBool(text); err != nil {
			return fmt.Errorf("%q is neither true nor false", text)
		}
	case *float64:
		*target, err = parseDecimal(text, unit)
	case *int64:
		*target, err = parseWhole(text, unit)
	case *[]float64:
		*target, err = parseDecimals(text, unit)
	case *[]string:
		*target = []string{}
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" {
				*target = append(*target, line)
			}
		}
	default:
		return fmt.Errorf("a setting cannot be of the type %s", into.Type())
	}
	return err
}

// check holds a value to the field's choices and bounds. No number is negative.
func (f field) check(value reflect.Value) error {
	if value.Kind() == reflect.Slice {
		for _, item := range value.Seq2() {
			if err := f.check(item); err != nil {
				return err
			}
		}
		return nil
	}
	if choices := f.choices(); len(choices) > 0 && !slices.Contains(choices, value.String()) {
		return errors.New("must be one of " + strings.Join(choices, ", "))
	}
	n, numeric := magnitude(value)
	bound := func(text string) float64 {
		if n, err := strconv.ParseFloat(text, 64); err == nil { // It spares the status line the patterns of parse.
			return n
		}
		limit := reflect.New(value.Type()).Elem()
		_ = parse(text, "", limit) // The bounds come from our own struct tags, so they parse.
		n, _ := magnitude(limit)
		return n
	}
	switch least, most := cmp.Or(f.tag.Get("min"), "0"), f.tag.Get("max"); {
	case !numeric:
	case n < 0 && f.kind() == state.SettingDuration:
		return errors.New(`must be a length of time such as "90s" or "5m"`)
	case math.IsNaN(n) || math.IsInf(n, 0):
		return errors.New("must be a number")
	case n < bound(least):
		return errors.New("must be at least " + least)
	case most != "" && n > bound(most):
		return errors.New("must be at most " + most)
	}
	return nil
}

func magnitude(value reflect.Value) (n float64, numeric bool) {
	if d, isDuration := value.Interface().(Duration); isDuration {
		return d.Seconds(), true
	}
	switch {
	case value.CanInt():
		return float64(value.Int()), true
	case value.CanFloat():
		return value.Float(), true
	default:
		return 0, false
	}
}
