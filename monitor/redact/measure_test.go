package redact

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var folders = flag.String("folders", "", "folders, one to a line, in which TestMeasureChangedLines counts")

// TestMeasureChangedLines lists and counts the lines that masking changes in the text files of some
// folders. In ordinary code each is a false mask, unless it holds a real test key.
func TestMeasureChangedLines(t *testing.T) {
	if *folders == "" {
		t.Skip("name some folders with -folders")
	}
	total, changed := 0, 0
	measure := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		for _, text := range textsOf(path, content) {
			before, after := strings.Split(text, "\n"), strings.Split(Secrets(text), "\n")
			if len(after) != len(before) {
				t.Fatalf("%s: got %d lines, want %d", path, len(after), len(before))
			}
			total += len(before)
			for i, line := range after {
				if at := strings.Index(line, mask); at >= 0 && line != before[i] {
					changed++
					t.Logf("%s:%d: %q", path, i+1, Cut(before[i][min(max(0, at-60), len(before[i])):], 160))
				}
			}
		}
		return err
	}
	for folder := range strings.Lines(*folders) {
		if err := filepath.WalkDir(strings.TrimSpace(folder), measure); err != nil {
			t.Fatal(err)
		}
	}
	t.Logf("%d of %d lines changed, which is %.2f in 10,000", changed, total, 10000*float64(changed)/float64(total))
}

// textsOf gives a text file whole, and of a transcript what was said, run and printed.
func textsOf(path string, content []byte) []string {
	if !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0 {
		return nil
	}
	if filepath.Ext(path) != ".jsonl" {
		return []string{string(content)}
	}
	var texts []string
	for line := range bytes.Lines(content) {
		var record struct{ Message struct{ Content any } }
		if json.Unmarshal(line, &record) == nil {
			texts = append(texts, stringsIn(record.Message.Content)...)
		}
	}
	return texts
}

func stringsIn(value any) []string {
	var texts []string
	switch value := value.(type) {
	case string:
		texts = []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, stringsIn(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if !slices.Contains([]string{"type", "id", "tool_use_id", "name", "signature", "source"}, key) {
				texts = append(texts, stringsIn(value[key])...)
			}
		}
	}
	return texts
}
