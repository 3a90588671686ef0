package config

import (
	"strings"
	"time"
)

// Duration is a length of time, written as "90s" or "5m".
type Duration struct{ time.Duration }

// UnmarshalText reads a length of time with its unit. Other text gives a negative one, for the
// checks to report: the TOML library knows no line for an error from here.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(strings.ReplaceAll(string(text), " ", "")); err != nil {
		d.Duration = -1
	}
	return nil
}

// MarshalText writes the shortest form.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d Duration) String() string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.Duration.String())
}
