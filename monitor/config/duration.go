package config

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/lazy"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

// Duration is a length of time, written as "90s", "5 min" or "1 hour 30 minutes".
type Duration struct{ time.Duration }

var (
	// durationPart is the next number of a length of time, with its unit and what joins it to the rest.
	durationPart  = lazy.Regexp(`^([\d.,]+) ?([a-z]+)\.?,? ?(?:and )?`)
	durationUnits = map[string]time.Duration{
		"s": time.Second, "sec": time.Second, "secs": time.Second, "second": time.Second, "seconds": time.Second,
		"m": time.Minute, "min": time.Minute, "mins": time.Minute, "minute": time.Minute, "minutes": time.Minute,
		"h": time.Hour, "hr": time.Hour, "hrs": time.Hour, "hour": time.Hour, "hours": time.Hour,
		"d": 24 * time.Hour, "day": 24 * time.Hour, "days": 24 * time.Hour,
	}
)

func parseDuration(text string) (time.Duration, error) {
	if d, err := time.ParseDuration(strings.ReplaceAll(text, " ", "")); err == nil {
		return d, nil
	}
	var total float64
	rest := tidy(text)
	for first := true; first || rest != ""; first = false {
		part := durationPart().FindStringSubmatch(rest)
		if part == nil || durationUnits[part[2]] == 0 {
			return 0, fmt.Errorf(`%q is not a length of time with its unit, such as "90 seconds" or "5 min"`, text)
		}
		count, err := parseDecimal(part[1], "")
		if err != nil {
			return 0, err
		}
		total += count * float64(durationUnits[part[2]])
		rest = rest[len(part[0]):]
	}
	if total >= math.MaxInt64 {
		return 0, fmt.Errorf("%q is too long", text)
	}
	return time.Duration(math.Round(total)), nil
}

// inWords uses the largest unit that it is a whole number of: "90 seconds", "2 hours".
func (d Duration) inWords() string {
	for _, name := range []string{"hour", "minute", "second"} {
		unit := durationUnits[name]
		if count := int64(d.Duration / unit); d.Duration%unit == 0 && count > 0 && count < 1000 {
			return words.Plural(count, name)
		}
	}
	return d.String()
}

// UnmarshalText reads a length of time with its unit. Other text gives a negative one, for the
// checks to report: the TOML library knows no line for an error from here.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = parseDuration(string(text)); err != nil {
		d.Duration = -1
	}
	return nil
}

// MarshalText writes the shortest form.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d Duration) String() string {
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.Duration.String())
}
