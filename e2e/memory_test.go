//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/client/claude"
)

// entries makes numbered lines. Each holds a tag, so that it can be found in a request.
func entries(from, to int, filler string) string {
	var lines strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&lines, "- tag%03dx %s\n", n, filler)
	}
	return lines.String()
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

// sent runs the real client, and gives all the text of its request.
func (w *world) sent() string {
	w.t.Helper()
	w.print("recall")
	request, _ := w.api.Last("recall")
	var text strings.Builder
	var collect func(_, value gjson.Result) bool
	collect = func(_, value gjson.Result) bool {
		if value.Type == gjson.JSON {
			value.ForEach(collect)
		}
		text.WriteString(value.Str + "\n")
		return true
	}
	collect(gjson.Result{}, gjson.Parse(request.Body))
	return text.String()
}

// Peers that count only lines, or bytes, call an index fine when Claude has lost its newest entries.
func TestMemoryVerdictIsWhatTheClientSent(t *testing.T) {
	const bom, head = "\ufeff", "---\nname: index\ntype: project\n---\n"
	// 100 of these lines and the breaks between them make 24,999 units.
	exact := entries(1, 100, strings.Repeat("w", 239))
	stretch := func(by int) string { return strings.Replace(exact, "w", strings.Repeat("w", by+1), 1) }
	long := entries(2, 210, "note")
	indexes := map[string]string{
		"short":                               entries(1, 3, "note"),
		"exactly 200 lines":                   "\n\n" + entries(1, 200, "note") + "\n \n",
		"long":                                entries(1, 230, "note"),
		"inner blank lines":                   strings.ReplaceAll(entries(1, 120, "note"), "\n", "\n\n"),
		"wide":                                entries(1, 150, strings.Repeat("w", 300)),
		"exactly the size":                    stretch(1),
		"one over the size":                   stretch(2),
		"one endless line":                    entries(1, 1, strings.Repeat("w", 26000)+" tag999x") + entries(2, 3, "note"),
		"CJK":                                 entries(1, 150, strings.Repeat("記憶", 120)),
		"emoji":                               entries(1, 150, strings.Repeat("🏁", 120)),
		"frontmatter":                         head + "\n" + entries(1, 205, "note"),
		"dashes inside frontmatter":           "---\nname: a --- b\nmore: c\n---\n" + long,
		"CRLF":                                crlf(exact),
		"CRLF and frontmatter":                crlf(head + entries(1, 205, "note")),
		"CRLF and a comment":                  crlf("<!-- kept short -->\n" + exact),
		"CRLF and an inline comment":          crlf(strings.Replace(exact, "wwwwwwwwww", "<!-- w -->", 1)),
		"CRLF and a comment in code":          crlf("```\n<!-- w -->\n```\n" + exact[20:]),
		"CRLF and an open comment":            crlf(exact[20:] + "<!-- w"),
		"CRLF and text after a comment":       crlf("<!-- w -->" + exact),
		"a link definition, no block comment": "a <!-- one -->\n\n[docs]: a.md\n\n" + long,
		"byte-order mark":                     bom + stretch(1),
		"byte-order mark, frontmatter":        bom + crlf(head+entries(1, 205, "note")),
		"byte-order mark, comment":            bom + "<!-- first -->\n" + long,
		"comments":                            "# Index\n<!-- one -->\ntext\n\n<!-- two\n\nlines -->\n\n\n" + long,
		"comment between items":               "- a\n<!-- one -->\n- b\n\n<!-- two -->\n\n" + long,
		"comment inside an item":              "- a\n  <!-- one -->\n- b\n <!-- two -->\n" + long,
		"comment before text":                 "<!-- one\nmore --> text\n\n" + long,
		"comment in code":                     "```\n<!-- one -->\n```\n\n    <!-- two -->\n\n~~~md\n<!-- three -->\n~~~\n" + long,
		"comment in HTML or in a quote":       "<details>\n<!-- one -->\n</details>\n\n> quote\n<!-- two -->\n> <!-- three -->\n\n" + long,
		"comment never closed":                "text\n<!-- one\n" + long,
		"comment and a link definition":       "<!-- one -->\n[docs]: https://example.com\n\ntext\n[kept]: a.md\n\ttabbed\n" + long,
	}
	for client, newWorld := range worldsByClient {
		t.Run(client, func(t *testing.T) { checkVerdicts(t, newWorld(t), indexes) })
	}
}

func checkVerdicts(t *testing.T, w *world, indexes map[string]string) {
	file := filepath.Join(claude.ProjectDir(w.path("~/.claude"), w.dir), "memory", "MEMORY.md")
	tag := regexp.MustCompile(`tag\d{3}x`)
	warning := regexp.MustCompile(`> WARNING: MEMORY\.md is .*?(?:(\d+) of (\d+) lines were cut off|of line 1 was cut off).*`)
	for name, index := range indexes {
		t.Run(name, func(t *testing.T) {
			w.write(file, index)
			sent, verdict := w.sent(), w.json("memory")
			lines, loaded := verdict.Get("lines").Int(), verdict.Get("loaded_lines").Int()

			warned := warning.FindStringSubmatch(sent)
			if (warned != nil) != (loaded < lines) {
				t.Fatalf("Pitwall loads %d of %d lines, and the client warned %q", loaded, lines, warned)
			}
			if warned != nil && warned[1] != "" && (warned[1] != fmt.Sprint(lines-loaded) || warned[2] != fmt.Sprint(lines)) {
				t.Errorf("Pitwall cuts %d of %d lines, and the client says %q", lines-loaded, lines, warned[0])
			}
			sent = warning.ReplaceAllString(sent, "") // It quotes the first line that was cut.
			checked := 0
			for _, line := range verdict.Get("index").Array() {
				if mark, fate := tag.FindString(line.Get("text").Str), line.Get("fate").Str; mark != "" {
					if checked++; strings.Contains(sent, mark) != (fate != "cut") {
						t.Fatalf("line %s is marked %s, which the request belies", line.Get("number"), fate)
					}
				}
			}
			if checked < 3 || strings.Contains(sent, "tag999x") {
				t.Errorf("checked %d lines; the end of an endless line was sent: %t", checked, strings.Contains(sent, "tag999x"))
			}
		})
	}
}

func TestMemoryFolderIsTheOneThatTheClientLoads(t *testing.T) {
	w := newWorld(t)
	shop := w.dir
	w.write("src/a.txt", "a")
	w.run("sh", "-c", `git init -q && git add . && git commit -qm first && git worktree add -q -b other "../café tree" &&
		git clone -q --bare . ../bare.git && git -C ../bare.git worktree add -q ../of-bare && mkdir ../plain && ln -s shop ../link`)
	check := func(what, dir string) {
		t.Helper()
		w.dir = w.path(dir)
		folder := w.json("memory").Get("dir").Str
		index := w.write(filepath.Join(folder, "MEMORY.md"), "- found by "+what+"\n")
		if !strings.Contains(w.sent(), "found by "+what) {
			t.Errorf("%s: the client did not load %s", what, index)
		}
		must(t, os.Remove(index))
	}
	check("a subfolder", "~/shop/src")
	check("a worktree", "~/café tree")
	check("a bare repository's worktree", "~/of-bare")
	check("a symlink", "~/link")
	check("a folder outside git", "~/plain")

	w.write("~/.claude/settings.json", `{"autoMemoryDirectory": "relative"}`)
	check("a setting that is refused", shop)
	w.write("~/.claude/settings.json", "{\n// mine\n\"autoMemoryDirectory\": \"~/notes\",\n}")
	check("settings that are no JSON", shop)
	w.write("~/.claude/settings.json", "\ufeff{\r\n\"autoMemoryDirectory\": \"~/my notes/\"\r\n}")
	check("the user's setting", shop)
	w.write("~/shop/.claude/settings.json", `{"autoMemoryDirectory": "~/team"}`)
	check("the project's setting", shop)
	check("the project's setting, from a subfolder", "~/shop/src")
	w.write("~/shop/.claude/settings.local.json", `{"autoMemoryDirectory": "`+w.path("~/local")+`"}`)
	check("the local setting", shop)
	check("the local setting, from a subfolder", "~/shop/src")
	check("the local setting, from a worktree", "~/café tree")
}

func TestMemoryAlertsComeOnceWhenNearlyFullAndOnceWhenCut(t *testing.T) {
	w := newWorld(t)
	s := w.screen()
	file := w.write(filepath.Join(claude.ProjectDir(w.path("~/.claude"), w.dir), "memory", "MEMORY.md"), entries(1, 179, "note"))
	w.tray()
	w.terminal()
	grow := func(lines int) {
		w.write(file, entries(1, lines, "note"))
		eventually(t, "the tray to measure it", func() bool { return w.json("status").Get("memory.0.lines").Int() == int64(lines) })
	}
	grow(179)
	grow(180)
	s.notified("Memory index 90% full in shop")
	grow(190)
	grow(203)
	s.notified("does not see the last 3 lines")
	if sent := s.notifications("full in shop"); len(sent) > 2 || strings.Contains(fmt.Sprint(s.notifications("")), "95%") {
		t.Errorf("sent %+v", s.notifications(""))
	}
}
