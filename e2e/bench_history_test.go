//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
)

const (
	megabyte = 1 << 20
	gigabyte = 1 << 30
)

// source is text with as many escapes as code has, from which tool calls and results are cut.
var source = sync.OnceValue(func() string {
	return strings.Repeat("\tif err := check(user_id, \"token-request\"); err != nil { // naïve 確認\n\t\treturn fmt.Errorf(\"lookup %q: %w\", key, err)\n\t}\n", 80_000)
})

func excerpt(size int) string { return strings.ToValidUTF8(source()[:size], "") }

// work adds a turn of that many steps. As in real histories, a response takes two lines and most
// results are small.
func work(t *scribe.Thread, dice *rand.Rand, steps int) {
	t.Prompt("Tighten the checks")
	for step := range steps {
		call := fmt.Sprint("toolu_", dice.Uint64())
		t.Respond("tool_use", scribe.Object{"type": "text", "text": excerpt(100 + dice.IntN(600))},
			scribe.Object{"type": "tool_use", "id": call, "name": "Bash", "input": scribe.Object{"command": "go vet ./...", "description": excerpt(dice.IntN(1200))}})
		size := 200 + dice.IntN(2000)
		if step%12 == 7 {
			size = dice.IntN(70_000)
		}
		t.Result(call, excerpt(size), scribe.Object{"stdout": excerpt(size)}, false)
	}
	t.Say("Done.")
}

// A shape writes one session, of a history that ended two days ago.
type shape func(t *scribe.Thread, dice *rand.Rand)

// ordinary has the proportions of real sessions: a gigabyte is some 2,500 files and 80,000
// responses, and a third of it is progress records.
func ordinary(t *scribe.Thread, dice *rand.Rand) {
	for range 1 + dice.IntN(7) {
		steps := 4 + dice.IntN(16)
		work(t, dice, steps)
		for range 7 * steps {
			t.Record("progress", scribe.Object{"data": scribe.Object{"type": "bash_progress", "output": excerpt(dice.IntN(700))}})
		}
	}
	for range dice.IntN(2) {
		work(t.Agent("Explore", "Look around", "claude-haiku-4-5"), dice, 2+dice.IntN(8))
	}
}

// dense is nothing but requests, responses and results: 114,000 responses and 6,500 files a gigabyte.
func dense(t *scribe.Thread, dice *rand.Rand) {
	for range 1 + dice.IntN(5) {
		work(t, dice, 4+dice.IntN(16))
	}
	for range dice.IntN(5) {
		work(t.Agent("Explore", "Look around", "claude-haiku-4-5"), dice, 2+dice.IntN(8))
	}
}

func tiny(t *scribe.Thread, dice *rand.Rand) { work(t, dice, 1) }

// lasting is a session of that many turns, each about a quarter of a megabyte.
func lasting(turns int) shape {
	return func(t *scribe.Thread, dice *rand.Rand) {
		for range turns {
			if work(t, dice, 20); t.Context > 180_000 {
				t.Compact(20_000)
				_ = t.Flush() // The last Flush reports a full disk.
			}
		}
	}
}

func longLines(t *scribe.Thread, dice *rand.Rand) {
	work(t, dice, 5)
	t.Read("dump.sql", excerpt(megabyte+dice.IntN(7*megabyte)))
	t.Write("copy.sql", excerpt(megabyte+dice.IntN(7*megabyte)))
}

// history writes sessions into a new config folder until it holds that many bytes.
func history(b testing.TB, size int64, write shape) string {
	dir, err := os.MkdirTemp("", "") //nolint:usetesting // Several benchmarks share one.
	must(b, err)
	dice, last := rand.New(rand.NewPCG(1, 1)), time.Now().AddDate(0, 0, -2)
	for n := 0; size > 0; n++ {
		t := scribe.New(dir, fmt.Sprint("/home/dev/project-", dice.IntN(40)), fmt.Sprint(n), last.Add(-time.Duration(dice.IntN(365*24))*time.Hour))
		t.Model, t.Step = []string{"claude-opus-4-6", "claude-sonnet-4-5"}[n%2], time.Second
		write(t, dice)
		must(b, t.Flush())
		agents, _ := filepath.Glob(strings.TrimSuffix(t.Path(), ".jsonl") + "/subagents/*.jsonl")
		for _, path := range append(agents, t.Path()) {
			info, err := os.Stat(path)
			must(b, err)
			size -= info.Size()
		}
	}
	must(b, os.Mkdir(filepath.Join(dir, "sessions"), 0o700))
	return dir
}

var sharedHistory string

// gigabyteHistory is written once. Remove what you add to it.
func gigabyteHistory(b testing.TB) string {
	if sharedHistory == "" {
		sharedHistory = history(b, gigabyte, ordinary)
	}
	return sharedHistory
}
