package session

import (
	"errors"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
)

// BenchmarkRead folds a session of 20 MB, most of it what commands printed.
func BenchmarkRead(b *testing.B) {
	s := scribe.New(b.TempDir(), "/home/dev/shop", "s", noon)
	code := strings.Repeat("\tif err := check(id, \"name\"); err != nil {\n\t\treturn err\n\t}\n", 1000)
	for range 150 {
		s.Prompt("Tighten the checks")
		for step := range 12 {
			size := 200 + 150*step
			if step == 7 {
				size = 35_000
			}
			s.Bash("go vet ./...", code[:size], 0)
		}
		s.Say("Done.")
	}
	main := client.File{Client: new(claude.Client), Path: s.Path(), Account: s.Account, Session: s.Session}
	if err := errors.Join(s.Flush(), main.Stat()); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(main.Size)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := NewReader(main).Read(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}
