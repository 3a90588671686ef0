package bridge

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

func (d *desk) modFile(name string) string { return filepath.Join(modDir(d.account), name) }

// Each write reloads the mod in every open session, so only a real change may cause one.
func TestUpdateRewritesOnlyWhatDiffers(t *testing.T) {
	d, settings := newDesk(t), config.Default()
	d.must(d.InstallMod(d.account, settings, d.program))
	current, err := os.ReadFile(d.modFile("hooks/register.ts"))
	d.must(err)
	d.write(d.modFile("hooks/register.ts"), "an older version")
	long := time.Now().Add(-time.Hour).Truncate(time.Second)
	d.must(os.Chtimes(d.modFile(policyFile), long, long))

	_, err = d.UpdateMod(d.account, settings, "/another/copy/pitwall")
	d.must(err)
	updated, _ := os.ReadFile(d.modFile("hooks/register.ts"))
	policy, _ := os.Stat(d.modFile(policyFile))
	if string(updated) != string(current) || !policy.ModTime().Equal(long) {
		t.Errorf("register.ts has %d bytes, and the policy was written at %v; want the code restored and the policy left alone", len(updated), policy.ModTime())
	}

	other := Folder(t.TempDir())
	if updated, _ := other.UpdateMod(d.account, settings, d.program); updated || other.Inspect(d.account, "").Trouble != modElsewhere {
		t.Error("a Pitwall with other folders took the mod over, want it left alone and reported")
	}
}

func TestUpdateRemovesRetiredFilesAndKeepsTheUsers(t *testing.T) {
	d := newDesk(t)
	d.must(d.InstallMod(d.account, config.Default(), d.program))
	d.write(d.modFile(policyFile), policyMark+`{"files": ["hooks/retired.ts", "../../settings.json"]}`)
	for _, name := range []string{"hooks/retired.ts", "hooks/mine.ts", "../../settings.json"} {
		d.write(d.modFile(name), "{}")
	}
	_, err := d.UpdateMod(d.account, config.Default(), d.program)
	d.must(err)
	for name, want := range map[string]bool{"hooks/retired.ts": false, "hooks/mine.ts": true, "../../settings.json": true} {
		if got := exists(d.modFile(name)); got != want {
			t.Errorf("%s is there: %t, want %t", name, got, want)
		}
	}
}

func TestRemovingTheModKeepsTheUsersFilesInItsFolder(t *testing.T) {
	d := newDesk(t)
	d.must(d.InstallMod(d.account, config.Default(), d.program))
	own := []string{"hooks/mine.ts", "notes.md"}
	for _, name := range own {
		d.write(d.modFile(name), "mine")
	}
	_, err := RemoveMod(d.account)
	d.must(err)
	left, _ := fs.Glob(os.DirFS(modDir(d.account)), "*/*")
	top, _ := fs.Glob(os.DirFS(modDir(d.account)), "*")
	if got, want := slices.Concat(left, top), []string{"hooks/mine.ts", "hooks", "notes.md"}; !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
	if err := d.InstallMod(d.account, config.Default(), d.program); err != nil {
		t.Errorf("connecting again gives %v, want no error", err)
	}
}

func TestTheFirstReleasesModKeepsItsGuards(t *testing.T) {
	d := newDesk(t)
	d.must(d.InstallMod(d.account, config.Default(), d.program))
	released, err := os.ReadFile("testdata/policy-0.1.0.txt")
	d.must(err)
	d.write(d.modFile(policyFile), strings.Replace(string(released), "BRIDGE", escape(string(d.Folder)), 1))
	want := []string{"secrets", "dashes"}
	if got := GuardsOn([]string{d.account}); !slices.Equal(got, want) {
		t.Fatalf("its guards are %q, want %q", got, want)
	}

	settings := config.Default()
	settings.File = filepath.Join(t.TempDir(), "config.toml")
	settings.KeepGuardsOn(want)
	if updated, _ := d.UpdateMod(d.account, settings, d.program); updated {
		t.Error("settings with no file took the mod over, want it left alone")
	}
	d.write(settings.File, "[guards]\nsecrets = true\ndashes = true\n")
	_, err = d.UpdateMod(d.account, settings, d.program)
	d.must(err)
	if got := installedPolicy(d.account); got.Settings != settings.File || !slices.Equal(got.guardsOn(), want) {
		t.Errorf("it follows %q with %q, want %q with %q", got.Settings, got.guardsOn(), settings.File, want)
	}
}

func TestModLeavesTheFolderAsItWas(t *testing.T) {
	for _, own := range []string{"", "skills/mine/SKILL.md", "skills/pitwall/SKILL.md"} {
		d := newDesk(t)
		if own != "" {
			d.write(filepath.Join(d.account, own), "mine")
		}
		if err := d.InstallMod(d.account, config.Default(), d.program); (err != nil) != strings.Contains(own, "pitwall") {
			t.Errorf("beside %q: %v, want an error only where that takes the mod's name", own, err)
		}
		_, err := RemoveMod(d.account)
		d.must(err)
		if exists(d.modFile(manifestFile)) || !exists(filepath.Join(d.account, own)) || exists(filepath.Join(d.account, "skills")) != (own != "") {
			t.Errorf("beside %q, the folder is not as it was; want only the user's file left", own)
		}
	}
}

func TestConnectionSaysWhyTheModDoesNotLoad(t *testing.T) {
	d := newDesk(t)
	d.must(d.InstallMod(d.account, config.Default(), d.program))
	for text, want := range map[string]string{
		`{"enabledPlugins": {"pitwall@skills-dir": false}}`: modDisabled,
		"\uFEFF{\"disableAllHooks\": true}":                 hooksDisabled,
		`{"enabledPlugins": {"pitwall@skills-dir": true}}`:  "",
	} {
		if d.write(settingsPath(d.account), text); d.Inspect(d.account, "").Trouble != want {
			t.Errorf("%s gives %q, want %q", text, d.Inspect(d.account, "").Trouble, want)
		}
	}

	setup := Setup{Level: state.ConnectMod, Since: time.Now()}
	for started, want := range map[time.Duration]string{-time.Minute: "", time.Minute: modSilent, time.Hour: ""} {
		session := state.Session{Account: d.account, PID: new(1), StartedAt: setup.Since.Add(started)}
		session.Link = setup.Link(&session, nil, config.Guards{}, setup.Since)
		if got := setup.Connection(d.account, []state.Session{session}, nil, setup.Since.Add(time.Hour)); got.Trouble != want || got.APIKey {
			t.Errorf("a session that started %v after the mod came gives %+v, want the trouble %q and no API key", started, got, want)
		}
	}
}

func TestSkipPatterns(t *testing.T) {
	for glob, skipped := range map[string]bool{
		"*.md": true, "docs": true, "./docs/legal/": true, "docs/**": true, `docs\**\*.md`: true, "~/shop/docs": true, "**/terms (1).md": true,
		"*.json": false, "doc": false, "docs/*.md": false, "t?rms": false,
	} {
		if regexp.MustCompile(pathPattern(glob)).MatchString("/home/dev/shop/docs/legal/terms (1).md") != skipped {
			t.Errorf("%q skips the file: %t, want %t", glob, !skipped, skipped)
		}
	}
}
