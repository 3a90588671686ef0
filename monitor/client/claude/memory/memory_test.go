package memory

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
	"github.com/pitwall-tray/pitwall/monitor/git/gittest"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func read(t *testing.T, files map[string]string) state.Memory {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, files)
	memory, err := At(dir, dir, "shop").Read(90, "Active this week")
	if err != nil {
		t.Fatal(err)
	}
	return memory
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// A monitor that checks only the lines misses an index that is cut by its size.
func TestBothLimitsCut(t *testing.T) {
	row := func(text string, count int) string { return strings.Repeat(text+"\n", count) }
	for name, c := range map[string]struct {
		text                string
		lines, loaded, size int
		level               state.Level
	}{
		"empty":                   {"\ufeff \r\n", 0, 0, 0, state.Fine},
		"179 lines":               {row("a", 179), 179, 179, 357, state.Fine},
		"180 lines":               {row("a", 180), 180, 180, 359, state.Caution},
		"200 lines":               {"\n" + row("a", 200) + "\n", 200, 200, 399, state.Caution},
		"201 lines":               {row("a", 201), 201, 200, 401, state.Critical},
		"exactly the size":        {"w" + row(strings.Repeat("w", 249), 100), 100, 100, 25000, state.Caution},
		"CJK counts once":         {row(strings.Repeat("記", 249), 101), 101, 100, 25249, state.Critical},
		"an emoji counts twice":   {row(strings.Repeat("🏁", 125), 100), 100, 99, 25099, state.Critical},
		"one endless line":        {row(strings.Repeat("w", 25001), 1), 1, 0, 25001, state.Critical},
		"carriage returns count":  {"a\r\nb\r\n", 2, 2, 4, state.Fine},
		"but not beside comments": {"<!-- c -->\r\n\r\na\r\nb\r\n", 2, 2, 3, state.Fine},
		"frontmatter is free":     {"\ufeff---\r\nname: x\r\n---\r\n\r\na", 1, 1, 1, state.Fine},
		"a comment in code":       {"```\n<!-- c -->\n```", 3, 3, 18, state.Fine},
	} {
		got := read(t, map[string]string{"MEMORY.md": c.text})
		if got.Lines != c.lines || got.LoadedLines != c.loaded || got.Size != c.size || got.Level != c.level {
			t.Errorf("%s: %+v, want %d lines, %d loaded, the size %d and the level %v", name, got.MemorySummary, c.lines, c.loaded, c.size, c.level)
		}
	}
}

func TestTheRulesAreThoseOfTheClientsVersion(t *testing.T) {
	const definition, inline = "<!-- c -->\n[d]: x\n\na", "a <!-- c -->\r\nb"
	for _, c := range []struct {
		text, version string
		size          int
	}{
		{definition, "2.1.329", 1},
		{definition, "2.1.330", 9},
		{definition, "", 9},
		{inline, "2.1.328", 14},
		{inline, "2.1.358", 15},
	} {
		if got := parseIndex(c.text, c.version).size; got != c.size {
			t.Errorf("%q in the version %q: got the size %d, want %d", c.text, c.version, got, c.size)
		}
	}
}

func TestAHeadingMayHaveNoBreakSpaces(t *testing.T) {
	for _, heading := range []string{"##\u00a0Active this week", "## Active\u00a0this\u202fweek", "## \u00a0Active this week\u00a0"} {
		threads := read(t, map[string]string{"MEMORY.md": heading + "\n- Cart tax\n##\u00a0Reference\n- after\n"}).Threads
		if len(threads) != 1 || threads[0].Title != "Cart tax" {
			t.Errorf("under %q: got %+v, want Cart tax alone", heading, threads)
		}
	}
}

func TestLinesKeepTheirNumbersInTheFile(t *testing.T) {
	got := read(t, map[string]string{"MEMORY.md": "---\na: b\n---\n\n<!-- c -->\n" + strings.Repeat("a\n", 200) + "  lost\n"}).Index
	same(t, []state.MemoryLine{{Number: 5, Text: "<!-- c -->", Fate: state.FateIgnored}, {Number: 6, Text: "a", Fate: state.FateLoaded}}, got[3:5])
	same(t, state.MemoryLine{Number: 206, Text: "  lost", Fate: state.FateCut}, got[len(got)-1])
}

func TestFilesLinksAndWhatTheIndexMisses(t *testing.T) {
	for _, saved := range []func(string) string{
		func(text string) string { return text },
		func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	} {
		files := map[string]string{
			"MEMORY.md": "- [Tax [net]](./tax.md#rules \"title\") and [again](gone.md), [twice](gone.md)\n- [Café](caf%C3%A9%20notes.md), [[wiki]], see `sub/bare.md`.\n" +
				"- [Web](https://example.com/a.md), [share](//host/a.md), [top](#top), `[code](no.md)`\n\n<!-- [Hidden](hidden.md) -->\n```\n[example](no.md)\n```\n" +
				strings.Repeat("-\n", 200) + "- [Late](<late.md>)\n",
			"tax.md":        "---\nname: Tax rules\ndescription: Net: tax comes last\ntype: project\n---\nText",
			"café notes.md": "---\nname: \"Café\"\ndescription: >\n  Two\n  lines\nmetadata:\n  type: user\n---\n",
			"wiki.md":       "", "sub/bare.md": "", "hidden.md": "", "late.md": "", "notes.txt": "",
		}
		for name, text := range files {
			files[name] = saved(text)
		}
		memory := read(t, files)
		var listed []string
		for _, file := range memory.Files {
			listed = append(listed, fmt.Sprintf("%s|%s|%s|%s", file.Type, file.Name, file.Description, file.Entry))
		}
		same(t, []string{"user|Café|Two lines|loaded", "project|Tax rules|Net: tax comes last|loaded", "other|hidden||", "other|late||cut", "other|sub/bare||loaded", "other|wiki||loaded"}, listed)
		same(t, []string{"gone.md"}, memory.DeadLinks)
		same(t, []string{"hidden.md"}, memory.Unlisted)
	}
}

func TestThreadsAndTheirQuestions(t *testing.T) {
	memory := read(t, map[string]string{"tax.md": "---\nname: Tax\n---\n**Question:** Which rounding?\r\n", "MEMORY.md": `- before
## 🔥 Active` + "\u00a0" + `This  Week (3 March)
- [Cart tax](tax.md) - off by a cent
- **Search**: slow on mobile. Is v1.2 to blame?
  - measured on Tuesday
1. Login — flaky (Q: "Did the retry help?"
- Invoices
  - Ask: are PDFs done?
### Later this week
* Launch post
## Reference
- after
`})
	same(t, []state.MemoryThread{
		{Title: "Cart tax", Note: "off by a cent", Question: "Which rounding?"},
		{Title: "Search", Note: "slow on mobile", Question: "Is v1.2 to blame?"},
		{Title: "Login", Note: "flaky", Question: "Did the retry help?"},
		{Title: "Invoices", Question: "are PDFs done?"},
		{Title: "Launch post", Question: "Where did we leave “Launch post”, and what is next?"},
	}, memory.Threads)
}

func TestAHostileFileStaysText(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3", 12)
	evil := "\x1b]0;title\a\u202e" + token
	memory := read(t, map[string]string{
		"MEMORY.md": "# Active this week\n- [" + evil + "](" + evil + ") Q: " + evil,
		"a.md":      "---\nname: " + evil + "\ndescription: " + evil + "\ntype: " + evil + "\n---\n# Top\n![pixel](https://example.com/p.png)\n**more**\n\n  - item\n```\n\n# code\n```\n" + evil,
	})
	text, err := Text(state.MemoryPage{Dir: memory.Dir, Path: "a.md"})
	if shown := fmt.Sprint(memory, text); err != nil || strings.ContainsAny(shown, "\x1b\a\u202e") || strings.Contains(strings.ToLower(shown), "ab3ab3") {
		t.Fatalf("got %q, %v; want no control characters and no secret", shown, err)
	}
	if want := "# Top\n![pixel]"; !strings.HasPrefix(text, want) {
		t.Errorf("got %q, want it to start with %q", text, want)
	}
	if _, err := Text(state.MemoryPage{Dir: filepath.Join(memory.Dir, "sub"), Path: "../a.md"}); err == nil {
		t.Error("read a file outside the folder, want an error")
	}
}

func TestAnIndexThatCannotBeReadIsAnErrorAndNotAnEmptyOne(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, map[string]string{"huge/MEMORY.md": strings.Repeat("w", maxFile+1), "folder/MEMORY.md/x": ""})
	for name, want := range map[string]string{"huge": "limit of 1 MB", "folder": "not a file"} {
		if _, err := At(dir, filepath.Join(dir, name), name).Summary(90); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want an error with %q", name, err, want)
		}
	}
}

func TestWorktreesAndSettingsLeadToTheFolder(t *testing.T) {
	gittest.NeedGit(t)
	home, _ := filepath.EvalSymlinks(t.TempDir())
	account, shop, tree := filepath.Join(home, ".claude"), filepath.Join(home, "shop"), filepath.Join(home, "tree")
	write(t, shop, map[string]string{"src/a": ""})
	for _, args := range [][]string{{"init"}, {"-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "--allow-empty", "-m", "first"}, {"worktree", "add", tree}} {
		git := exec.Command("git", args...)
		git.Dir, git.Env = shop, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git gave %v and %s, want it to succeed", err, out)
		}
	}
	usual := filepath.Join(claude.ProjectDir(account, shop), "memory")
	same(t, usual, Locate(home, account, filepath.Join(shop, "src")).Dir)
	same(t, usual, Locate(home, account, tree).Dir)

	blog := filepath.Join(claude.ProjectDir(account, filepath.Join(home, "blog")), "memory")
	write(t, usual, map[string]string{"MEMORY.md": "a"})
	write(t, blog, map[string]string{"MEMORY.md": "a"})
	write(t, claude.ProjectDir(account, tree), map[string]string{"s.jsonl": fmt.Sprintf(`{"type":"user","cwd":%q,"message":{"content":"hi"}}`+"\n", tree)})
	same(t, []state.MemoryProject{{Account: account, Dir: blog, Name: "blog"}, {Account: account, Cwd: tree, Dir: usual, Name: "shop"}}, Projects(t.Context(), &claude.Client{Home: home}, []string{account}))

	write(t, account, map[string]string{"settings.json": "\ufeff{\r\n \"autoMemoryDirectory\" : \"~/my notes/\"}"})
	same(t, filepath.Join(home, "my notes"), Locate(home, account, tree).Dir)
	write(t, shop, map[string]string{".claude/settings.local.json": `{"autoMemoryDirectory": "~/local", "autoMemoryEnabled": false}`})
	if f := Locate(home, account, shop); f.Dir != filepath.Join(home, "local") || !f.off {
		t.Errorf("got %+v, want the folder “local”, switched off", f)
	}
}

func FuzzIndex(f *testing.F) {
	f.Add("\ufeff---\r\na: b\r\n---\r\n# Active this week\n- [a](b.md) Q: c?\n  <!-- d -->\n<!-- e\n--> f\n\n[g]: h\n```\n")
	f.Fuzz(func(t *testing.T, text string) {
		x := parseIndex(text, "2.1.328")
		var loaded []string
		for _, l := range x.lines {
			if targets(l.text); l.fate == state.FateLoaded {
				loaded = append(loaded, l.sent)
			}
		}
		size := len(utf16.Encode([]rune(strings.Join(loaded, "\n"))))
		if len(loaded) != x.loaded || x.loaded > state.MemoryLineLimit || size > state.MemorySizeLimit || x.loaded == x.counted && size != x.size {
			t.Errorf("%d lines of %d units are loaded, by the verdict %d of %d; want them equal and within the limits", len(loaded), size, x.loaded, x.size)
		}
		Folder{Dir: os.DevNull}.threads(&x, "Active")
		field(text, "a")
	})
}

func BenchmarkReadAFullFolder(b *testing.B) {
	dir, files := b.TempDir(), map[string]string{}
	for n := range 200 {
		files["MEMORY.md"] += fmt.Sprintf("- [Note %d](note%d.md) - %s\n", n, n, strings.Repeat("word ", 20))
		files[fmt.Sprintf("note%d.md", n)] = "---\nname: Note\ndescription: A thing to know\ntype: project\n---\n" + strings.Repeat("word ", 400)
	}
	write(b, dir, files)
	for b.Loop() {
		if _, err := At(dir, dir, "shop").Read(90, "Active this week"); err != nil {
			b.Fatal(err)
		}
	}
}
