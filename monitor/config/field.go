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
)

// A field is one labelled key of a Config.
type field struct {
	section, name, group string
	tag                  reflect.StructTag
	value                reflect.Value
}

func (c *Config) fields() (fields []field) {
	for section, keys := range reflect.ValueOf(c).Elem().Fields() {
		if section.Tag.Get("label") == "" {
			continue
		}
		for key, value := range keys.Fields() {
			if key.Tag.Get("label") != "" {
				fields = append(fields, field{section.Tag.Get("toml"), key.Tag.Get("toml"), section.Tag.Get("label"), key.Tag, value})
			}
		}
	}
	return fields
}

// Settings describes every key for the Settings tab.
func (c *Config) Settings() (settings []state.Setting) {
	defaults := Default().fields()
	for i, f := range c.fields() {
		settings = append(settings, state.Setting{
			Key: f.key(), Group: f.group, Label: f.tag.Get("label"), Help: f.tag.Get("help"), Unit: f.tag.Get("unit"),
			Kind: f.kind(), Choices: f.choices(), Value: format(f.value), Default: format(defaults[i].value),
		})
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
	case []string, []float64:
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

// parse is the reverse of format. A number may carry the unit that it is shown with.
func parse(text, unit string, into reflect.Value) error {
	bare := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), unit), unit))
	switch target := into.Addr().Interface().(type) {
	case *string:
		*target = strings.TrimSpace(text)
	case *Duration:
		return target.UnmarshalText([]byte(bare))
	case *bool:
		var err error
		if *target, err = strconv.ParseBool(bare); err != nil {
			return fmt.Errorf("%q is neither true nor false", text)
		}
	case *float64:
		var err error
		if *target, err = strconv.ParseFloat(bare, 64); err != nil {
			return fmt.Errorf("%q is not a number such as 0.25", text)
		}
	case *int64, *int:
		n, err := strconv.ParseFloat(strings.NewReplacer("k", "e3", "K", "e3", "M", "e6").Replace(bare), 64)
		if err != nil || n != math.Trunc(n) || math.Abs(n) > 1e15 {
			return fmt.Errorf("%q is not a whole number such as 260000 or 260k", text)
		}
		into.SetInt(int64(n))
	default:
		into.Set(reflect.MakeSlice(into.Type(), 0, 0))
		if into.Type().Elem().Kind() != reflect.String {
			text = strings.ReplaceAll(text, ", ", "\n")
		}
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line == "" {
				continue
			}
			item := reflect.New(into.Type().Elem()).Elem()
			if err := parse(line, unit, item); err != nil {
				return err
			}
			into.Set(reflect.Append(into, item))
		}
	}
	return nil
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
