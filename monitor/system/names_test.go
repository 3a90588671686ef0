package system

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
)

func TestAnEndedSessionHasANameForAsLongAsItsTranscript(t *testing.T) {
	accounts := []client.Account{{Dir: t.TempDir(), Client: &claude.Client{}}}
	thread := scribe.New(accounts[0].Dir, "/work/blog", "blog", time.Now())
	thread.Prompt("add a dark mode")
	if err := thread.Flush(); err != nil {
		t.Fatal(err)
	}
	id := strings.TrimSuffix(filepath.Base(thread.Path()), ".jsonl")
	var names endedNames
	if got, want := names.of(t.Context(), accounts, id), "blog · add a dark mode"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if err := os.Remove(thread.Path()); err != nil {
		t.Fatal(err)
	}
	if got := names.of(t.Context(), accounts, id); got != "" || len(names.known) != 0 {
		t.Errorf("with no transcript: got %q and %d names kept, want none", got, len(names.known))
	}
}
