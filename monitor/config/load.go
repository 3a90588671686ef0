package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFile = 1 << 20
	// saveTime is how long an editor may take between emptying a file and writing it.
	saveTime = 250 * time.Millisecond
)

// Load reads the settings. If the file has a mistake, it returns the error beside the last
// settings that were good, of which it keeps a copy.
func Load(paths Paths) (*Config, error) {
	spare := paths.File("last-good-config.toml")
	kept, _ := readText(spare) // With no copy, the defaults are the last good settings.
	text, err := readSaved(paths.Config)
	var c *Config
	if err == nil {
		c, err = decode(text)
	}
	if err != nil {
		if c, _ = decode(kept); c == nil {
			c = Default()
		}
		c.File = paths.Config
		return c, fmt.Errorf("%s: %w", paths.Config, err)
	}
	// A file that is empty or missing may be in the middle of a save, and is nothing to fall back on.
	if text != kept && strings.TrimSpace(text) != "" {
		_ = WriteFile(spare, []byte(text)) // If the copy cannot be written, the settings are still good.
	}
	c.File = paths.Config
	c.Guards.switchedOff = guardsSwitchedOff(text)
	return c, nil
}

// readSaved is readText that gives a file which has just been emptied the time to be written.
func readSaved(path string) (string, error) {
	text, err := readText(path)
	if text != "" || err != nil {
		return text, err
	}
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()).Abs() < saveTime {
		time.Sleep(saveTime)
		return readText(path)
	}
	return "", nil
}

// readText gives a missing file as an empty one.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFile+1))
	if len(text) > maxFile {
		return "", errors.New("it is over the limit of 1 MB")
	}
	return string(text), err
}

func decode(text string) (*Config, error) {
	c := Default()
	if text == "" {
		return c, nil
	}
	// Text of several lines is the same on whichever system it was saved.
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().EnableUnmarshalerInterface().Decode(c); err != nil {
		return nil, explain(err, text)
	}
	if key, err := c.check(); err != nil {
		return nil, fmt.Errorf("line %d: %s %w", outline(text).line(key), key, err)
	}
	return c, nil
}

// slips are the usual reasons why a line is not TOML, which the library's own words would not reveal.
var slips = []struct{ pattern, advice string }{
	{`^[^"'#]*\x{a0}`, "there is a no-break space; type an ordinary one"},
	{`^[^"'#]*=\s*[“”‘’]`, "the quotes are curly; type straight ones"},
	{`^[^"'#]*=\s*["']([\d.]+|true|false)["']`, "this setting takes no string; leave the quotes out"},
	{`^[^"'#]*=\s*(\$\d|\d[\d.]*(,\d|\s*[%$kKM]))`, "write the number with no unit or comma, as in 2.5 or 3_000_000"},
}

func explain(err error, text string) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: there is no setting %s", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	mistake, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return err
	}
	line, _ := mistake.Position()
	if lines := strings.Split(text, "\n"); line >= 1 && line <= len(lines) {
		for _, slip := range slips {
			if regexp.MustCompile(slip.pattern).MatchString(lines[line-1]) {
				return fmt.Errorf("line %d: %s", line, slip.advice)
			}
		}
	}
	goNames := regexp.MustCompile(`cannot (?:decode|store) TOML (\w+).*`)
	return fmt.Errorf("line %d: %s", line, goNames.ReplaceAllString(strings.TrimPrefix(mistake.Error(), "toml: "), "this setting takes no $1"))
}

// check returns the first key whose value makes no sense.
func (c *Config) check() (key string, err error) {
	for _, f := range c.fields() {
		if err := f.check(f.value); err != nil {
			return f.key(), err
		}
	}
	for _, model := range slices.Sorted(maps.Keys(c.Prices)) {
		if err := c.Prices[model].Check(); err != nil {
			return "prices." + model, err
		}
	}
	for _, dir := range c.General.Folders {
		if !rooted(dir) {
			return "general.folders", fmt.Errorf("needs a full path, or one that starts with ~, in place of %q", dir)
		}
	}
	if key, err := c.checkMachines(); err != nil {
		return key, err
	}
	// A section with rules of its own says which of its keys breaks them.
	for _, section := range reflect.ValueOf(c).Elem().Fields() {
		if own, has := section.Interface().(interface{ check() (string, error) }); has {
			if key, err := own.check(); err != nil {
				return key, err
			}
		}
	}
	return "", nil
}
