package config

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Set changes one key of config.toml, and keeps the rest of the file, comments included.
func Set(paths Paths, key, value string) error {
	fields := Default().fields()
	at := slices.IndexFunc(fields, func(f field) bool { return f.key() == key })
	if at < 0 {
		return fmt.Errorf("there is no setting %s", key)
	}
	f := fields[at]
	if err := parse(value, f.tag.Get("unit"), f.value); err != nil {
		return err
	}
	if err := f.check(f.value); err != nil {
		return fmt.Errorf("%q will not do: the value %w", value, err)
	}
	var assignment bytes.Buffer
	if err := toml.NewEncoder(&assignment).Encode(map[string]any{f.name: f.value.Interface()}); err != nil {
		return err
	}
	_, literal, _ := strings.Cut(strings.TrimSpace(assignment.String()), " = ")

	return edit(paths, func(d document) string { return d.assign(f.section, f.name, literal) })
}

// edit saves a change to config.toml, unless the result would not load.
func edit(paths Paths, change func(document) string) error {
	if err := os.MkdirAll(paths.Data, 0o700); err != nil {
		return err
	}
	lock := flock.New(paths.File("config.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	text, err := readSaved(paths.Config)
	if err == nil {
		text = change(outline(text))
		_, err = decode(text)
	}
	if err != nil {
		return fmt.Errorf("%s was left as it is: %w", paths.Config, err)
	}
	return WriteFile(paths.Config, []byte(text))
}

// A document is a TOML file and where its keys and tables are.
type document struct {
	text    string
	entries []entry
}

type entry struct {
	key string
	// table is the one that a key was written under, and for a table its own key.
	table string
	// The entry's name ends at named, and the entry at end.
	named, end int
}

func outline(text string) document {
	doc := document{text: text}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	table := ""
	for parser.NextExpression() {
		node := parser.Expression()
		var parts []string
		var e entry
		for keys := node.Key(); keys.Next(); {
			parts = append(parts, string(keys.Node().Data))
			e.named = int(keys.Node().Raw.Offset + keys.Node().Raw.Length)
		}
		e.key = strings.Join(parts, ".")
		e.end = e.named
		if node.Kind == unstable.KeyValue {
			e.key = strings.TrimPrefix(table+"."+e.key, ".")
			e.end = int(node.Raw.Offset + node.Raw.Length)
		} else {
			table = e.key
		}
		e.table = table
		doc.entries = append(doc.entries, e)
	}
	return doc
}

// line is where the key is set, or else the nearest table that holds it.
func (d document) line(key string) int {
	best := entry{}
	for _, e := range d.entries {
		if strings.HasPrefix(key+".", e.key+".") && len(e.key) > len(best.key) {
			best = e
		}
	}
	return 1 + strings.Count(d.text[:best.named], "\n")
}

// remove takes out the lines that set a key.
func (d document) remove(key string) string {
	for _, e := range d.entries {
		if e.key == key {
			start := strings.LastIndexByte(d.text[:e.named], '\n') + 1
			_, rest, _ := strings.Cut(d.text[e.end:], "\n")
			return d.text[:start] + rest
		}
	}
	return d.text
}

// assign sets a key of a section. name is as TOML writes it, and so may be in quotes.
func (d document) assign(section, name, literal string) string {
	key := section + "." + strings.Trim(name, `"`)
	newline := "\n"
	if strings.Contains(d.text, "\r\n") {
		newline = "\r\n"
	}
	var last *entry
	for i, e := range d.entries {
		switch {
		case e.key == key:
			return d.text[:e.named] + " = " + literal + d.text[e.end:]
		case e.table == section, e.table == "" && strings.HasPrefix(e.key, section+"."):
			last = &d.entries[i]
		}
	}
	if last == nil {
		return strings.TrimLeft(strings.TrimRight(d.text, "\r\n")+newline+newline, "\r\n") +
			"[" + section + "]" + newline + name + " = " + literal + newline
	}
	rest, _, _ := strings.Cut(d.text[last.end:], newline)
	end := last.end + len(rest)
	return d.text[:end] + newline + strings.TrimPrefix(section+"."+name, last.table+".") + " = " + literal + d.text[end:]
}
