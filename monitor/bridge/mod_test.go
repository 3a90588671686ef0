package bridge

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func (d *desk) modFile(name string) string { return filepath.Join(modDir(d.account), name) }

// Each write reloads the mod in every open session, so only a real change may cause one.
func TestUpdateRewritesOnlyWhatDiffers(t *testing.T) {
	d, settings := newDesk(t), config.Default()
	d.must(d.InstallMod(d.account, settings, d.program))
	current, err := os.ReadFile(d.modFile("hooks/register.ts"))
	d.must(err)
	d.write(d.modFile("hooks/register.ts"), "an older version")
	d.write(d.modFile("hooks/retired.ts"), "an older version")
	long := time.Now().Add(-time.Hour).Truncate(time.Second)
	d.must(os.Chtimes(d.modFile(policyFile), long, long))

	_, err = d.UpdateMod(d.account, settings, "/another/copy/pitwall")
	d.must(err)
	updated, _ := os.ReadFile(d.modFile("hooks/register.ts"))
	policy, _ := os.Stat(d.modFile(policyFile))
	if string(updated) != string(current) || exists(d.modFile("hooks/retired.ts")) || !policy.ModTime().Equal(long) {
		t.Errorf("register.ts has %d bytes, and the policy was written at %v", len(updated), policy.ModTime())
	}

	other := Folder(t.TempDir())
	if updated, _ := other.UpdateMod(d.account, settings, d.program); updated || other.Inspect(d.account).Trouble != words.ModElsewhere {
		t.Error("a Pitwall with other folders took the mod over")
	}
}

func TestModLeavesTheFolderAsItWas(t *testing.T) {
	for _, own := range []string{"", "skills/mine/SKILL.md", "skills/pitwall/SKILL.md"} {
		d := newDesk(t)
		if own != "" {
			d.write(filepath.Join(d.account, own), "mine")
		}
		if err := d.InstallMod(d.account, config.Default(), d.program); (err != nil) != strings.Contains(own, "pitwall") {
			t.Errorf("beside %q: %v", own, err)
		}
		_, err := RemoveMod(d.account)
		d.must(err)
		if exists(d.modFile(manifestFile)) || !exists(filepath.Join(d.account, own)) || exists(filepath.Join(d.account, "skills")) != (own != "") {
			t.Errorf("beside %q, the folder is not as it was", own)
		}
	}
}

func TestConnectionSaysWhyTheModDoesNotLoad(t *testing.T) {
	d := newDesk(t)
	d.must(d.InstallMod(d.account, config.Default(), d.program))
	for text, want := range map[string]string{
		`{"enabledPlugins": {"pitwall@skills-dir": false}}`: words.ModDisabled,
		"\uFEFF{\"disableAllHooks\": true}":                 words.HooksDisabled,
		`{"enabledPlugins": {"pitwall@skills-dir": true}}`:  "",
	} {
		if d.write(settingsPath(d.account), text); d.Inspect(d.account).Trouble != want {
			t.Errorf("%s gives %q", text, d.Inspect(d.account).Trouble)
		}
	}

	setup := Setup{Level: state.ConnectMod, Since: time.Now()}
	for started, want := range map[time.Duration]string{-time.Minute: "", time.Minute: words.ModSilent, time.Hour: ""} {
		session := state.Session{Account: d.account, PID: new(1), StartedAt: setup.Since.Add(started)}
		session.Link = setup.Link(&session, nil, false)
		if got := setup.Connection(d.account, []state.Session{session}, nil, setup.Since.Add(time.Hour)); got.Trouble != want || got.APIKey {
			t.Errorf("a session that started %v after the mod came gives %+v", started, got)
		}
	}
}

func TestSkipPatterns(t *testing.T) {
	for glob, skipped := range map[string]bool{
		"*.md": true, "docs": true, "./docs/legal/": true, "docs/**": true, `docs\**\*.md`: true, "~/shop/docs": true, "**/terms (1).md": true,
		"*.json": false, "doc": false, "docs/*.md": false, "t?rms": false,
	} {
		if regexp.MustCompile(pathPattern(glob)).MatchString("/home/dev/shop/docs/legal/terms (1).md") != skipped {
			t.Errorf("%q should skip it: %t", glob, skipped)
		}
	}
}
