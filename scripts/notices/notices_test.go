package main

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// buildOf describes one of Pitwall's programs as if it had been built.
func buildOf(program, goos, cgo, tags string) *debug.BuildInfo {
	return &debug.BuildInfo{
		GoVersion: "go1.26",
		Path:      "github.com/pitwall-tray/pitwall/cmd/" + program,
		Settings: []debug.BuildSetting{
			{Key: "GOOS", Value: goos}, {Key: "GOARCH", Value: "amd64"}, {Key: "CGO_ENABLED", Value: cgo}, {Key: "-tags", Value: tags},
		},
	}
}

func TestAllThatIsLinkedOnEachSystemHasItsLicence(t *testing.T) {
	const tray, window, both = "pitwall", "pitwall-window", "pitwall, pitwall-window"
	wanted := []struct{ title, programs, text string }{
		{"Go runtime", both, "The Go Authors"},
		{"Module modernc.org/sqlite ", tray, "--- LICENSE-SQLITE\n"},
		{"Module modernc.org/libc ", tray, "musl"},
		{"Module github.com/go-gl/glfw/", window, "Camilla Löwy"},
		{"Module github.com/go-text/typesetting ", window, "--- harfbuzz/LICENSE\n"},
		{"Font LiberationMono-Regular.ttf", window, "SIL OPEN FONT LICENSE"},
		{"Font NotoSans-Regular.ttf", window, "Copyright 2015 Google"},
		{"Font EmojiOneColor.otf", window, "CC-BY 4.0"},
	}
	for goos, trayCgo := range map[string]string{"linux": "0", "windows": "0", "darwin": "1"} {
		t.Run(goos, func(t *testing.T) {
			components, err := collect([]*debug.BuildInfo{buildOf(tray, goos, trayCgo, ""), buildOf(window, goos, "1", "migrated_fynedo")})
			if err != nil {
				t.Fatal(err)
			}
			find := func(title string) int {
				return slices.IndexFunc(components, func(c *component) bool { return strings.HasPrefix(c.title, title) })
			}
			for _, want := range wanted {
				at := find(want.title)
				if at < 0 {
					t.Errorf("got no component %q, want one", want.title)
					continue
				}
				got := format(components[at : at+1])
				if !strings.Contains(got, "Included in: "+want.programs+"\n") || !strings.Contains(got, want.text) {
					t.Errorf("got %.600q, want it to be in %s and to hold %q", got, want.programs, want.text)
				}
			}
			for title, want := range map[string]bool{
				"Module git.sr.ht/~jackmordaunt/go-toast": goos == "windows",
				"Module github.com/evanw/esbuild":         false,
				"Module github.com/pitwall-tray":          false,
			} {
				if got := find(title) >= 0; got != want {
					t.Errorf("%q is listed: got %v, want %v", title, got, want)
				}
			}
		})
	}
}

// packageIn makes a module of these files, and gives its package "lib".
func packageIn(t *testing.T, files map[string]string) goPackage {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return goPackage{Dir: filepath.Join(root, "lib"), Module: &goModule{Path: "example.com/m", Dir: root}}
}

func TestOnlyTheLicencesOfLinkedCodeAreTaken(t *testing.T) {
	pkg := packageIn(t, map[string]string{
		"LICENSE": "x", "NOTICE": "x", "README": "x", "library/LICENSE": "x",
		"lib/COPYING.txt": "x", "lib/license.go": "x", "lib/c/LICENSE.md": "x", "lib/testdata/LICENSE": "x",
	})
	check := func(want ...string) {
		t.Helper()
		notices, err := packageNotices(pkg)
		var got []string
		for _, n := range notices {
			got = append(got, n.source)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q and the error %v, want %q", got, err, want)
		}
	}
	check("LICENSE", "NOTICE", "lib/COPYING.txt")
	pkg.CgoFiles = []string{"lib.go"}
	check("LICENSE", "NOTICE", "lib/COPYING.txt", "lib/c/LICENSE.md")
}

func TestAModuleOrFontWithNoLicenceIsAnError(t *testing.T) {
	for name, c := range map[string]struct {
		files    map[string]string
		embedded []string
		want     string
	}{
		"only a notice":             {files: map[string]string{"NOTICE": "x"}, want: "no licence for the module example.com/m"},
		"an empty licence":          {files: map[string]string{"LICENSE": "\n"}, want: "no licence for the module example.com/m"},
		"another package's licence": {files: map[string]string{"other/LICENSE": "x"}, want: "no licence for the module example.com/m"},
		"a font that is not listed": {files: map[string]string{"LICENSE": "x"}, embedded: []string{"New.TTF"}, want: "no licence for the font"},
		"no licence for Go":         {files: map[string]string{"LICENSE": "x"}, want: "no licence for the Go runtime"},
	} {
		pkg := packageIn(t, c.files)
		pkg.EmbedFiles = c.embedded
		err := inventory{}.addProgram(&debug.BuildInfo{}, []goPackage{pkg})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got the error %v, want %q", name, err, c.want)
		}
	}
}
