package pitwall

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link       = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInNames = regexp.MustCompile(`[^\w -]`)
)

func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(notInNames.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	var pages []string
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		found, _ := filepath.Glob(pattern) // The pattern is valid.
		pages = append(pages, found...)
	}
	if len(pages) == 0 {
		t.Fatal("got no pages, want the manual")
	}
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range link.FindAllStringSubmatch(string(text), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: got a link to %s, want one to a file", page, match[1])
			}
			if linked, _ := os.ReadFile(target); anchor != "" && !slices.Contains(anchors(string(linked)), anchor) {
				t.Errorf("%s: got a link to %s#%s, want one to a heading", page, match[1], anchor)
			}
		}
	}
}

func TestTheResourcesForWindowsHaveThisVersion(t *testing.T) {
	paths, _ := filepath.Glob("cmd/*/*.syso")                      // The pattern is valid.
	want := strings.Join(strings.Split(App().Version, ""), "\x00") // They hold text as UTF-16.
	for _, path := range paths {
		if content, err := os.ReadFile(path); err != nil || !strings.Contains(string(content), want) {
			t.Errorf("%s: got another version (%v), want %s; run packaging/windows-resources", path, err, App().Version)
		}
	}
	if len(paths) != 2 {
		t.Errorf("got the resources %q, want those of both programs", paths)
	}
}
