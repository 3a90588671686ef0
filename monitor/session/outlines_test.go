package session

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
)

func TestOutlinesOutliveACommandButNotTheirTranscripts(t *testing.T) {
	account := t.TempDir()
	cache := filepath.Join(t.TempDir(), "titles.json")
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	begin := func(id, prompt string) *scribe.Thread {
		s := scribe.New(account, "/home/dev/shop", id, time.Now())
		s.Prompt(prompt)
		check(s.Flush())
		return s
	}
	// expect asks as a new process does.
	expect := func(s *scribe.Thread, want string) {
		t.Helper()
		main := client.File{Client: new(claude.Client), Path: s.Path()}
		check(main.Stat())
		outlines := Outlines{File: cache}
		if got := outlines.Of(t.Context(), main).Title; got != want {
			t.Errorf("got the title %q, want %q", got, want)
		}
		outlines.Save()
	}
	expectKept := func(text string, want bool) {
		t.Helper()
		saved, _ := os.ReadFile(cache)
		if got := bytes.Contains(saved, []byte(text)); got != want {
			t.Errorf("got %v for whether the file holds %q, want %v", got, text, want)
		}
	}

	const token = "ghp_" + "k3Jd8sLq0Zx7Vb2Nm5Tg9Hy4Rf6Ew1Uc8PaQ"
	cart, deploy, docs := begin("a", "fix the cart"), begin("b", "deploy with "+token), begin("c", "write the docs")
	expect(cart, "fix the cart")
	expect(deploy, "deploy with [masked]")
	expect(docs, "write the docs")
	expectKept(token, false)

	// A transcript with the same stamp is not read again.
	saved, err := os.ReadFile(cache)
	check(err)
	check(os.WriteFile(cache, bytes.ReplaceAll(saved, []byte("fix the cart"), []byte("from the file")), 0o600))
	expect(cart, "from the file")
	cart.Name("tax")
	check(cart.Flush())
	expect(cart, "tax")

	check(os.Remove(deploy.Path()))
	(&Outlines{File: cache}).DropDeleted()
	expectKept("deploy with", false)
	expectKept("write the docs", true)
	check(os.Remove(docs.Path()))
	expect(cart, "tax")
	expectKept("write the docs", false)

	for _, unusable := range []string{`{"Version":"0.0.1","Outlines":{"/":{"Title":"stale"}}}`, `{"stale`} {
		check(os.WriteFile(cache, []byte(unusable), 0o600))
		(&Outlines{File: cache}).DropDeleted()
		expectKept("stale", false)
		expect(cart, "tax")
	}
}
