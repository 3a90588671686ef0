package monitor

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const ledgerPage = 16384

// past writes a session that has ended.
func (p *pit) past(account, name string, at time.Time, responses int) {
	s := scribe.New(account, "/"+name, name, at)
	s.Growth = 30
	for range responses {
		s.Say("done")
	}
	p.must(s.Flush())
}

// command runs work against the Monitor of one command.
func (p *pit) command(configDirs string, work func(*Monitor)) {
	options := p.forCommand()
	options.ConfigDirs = configDirs
	options.Demo = true // A demo does not ask GitHub.
	m := Start(options)
	defer m.Close()
	work(m)
}

func (p *pit) usageOf(m *Monitor, by state.Grouping) state.UsageReport {
	p.t.Helper()
	report, err := state.Usage.Call(p.t.Context(), m, state.UsageQuery{By: by})
	p.must(err)
	return report
}

func (p *pit) statusOf(m *Monitor) *state.Snapshot {
	p.t.Helper()
	snap, err := state.Status.Call(p.t.Context(), m, state.None{})
	p.must(err)
	return snap
}

// figures is all that a Monitor says of the history.
func (p *pit) figures(m *Monitor) string {
	p.t.Helper()
	snap := p.statusOf(m)
	if snap.Today.CostUSD == nil {
		p.t.Fatalf("got no cost for today, with problems %+v", snap.Problems)
	}
	text := fmt.Sprintf("today %.6f, problems %v\n", *snap.Today.CostUSD, snap.Problems)
	for _, limit := range snap.Limits {
		text += fmt.Sprintln(limit.Window, limit.UsedPercent)
	}
	for _, by := range []state.Grouping{state.ByDay, state.ByProject} {
		report := p.usageOf(m, by)
		for _, row := range report.Rows {
			text += fmt.Sprintf("%s %d %v %.6f\n", row.Key, row.Requests, row.Tokens, *row.CostUSD)
		}
		text += fmt.Sprintln(report.Loss, report.SkippedLines, report.Problems)
	}
	return text
}

// archived is a pit whose tray has quit, and whose history only the ledger and its backup hold.
func archived(t *testing.T) (p *pit, figures string) {
	p = newPit(t)
	for day := range 3 {
		p.past(p.account, fmt.Sprint("project", day), p.clock().AddDate(0, 0, -day).Add(-time.Hour), 100)
	}
	history := ledger.New(p.Paths.Ledger())
	side := client.SideRequest{ID: "1", Account: p.account, Session: "s", Model: "claude-opus-5-5", At: p.clock(), Tokens: state.Tokens{Output: 40}}
	p.must(history.AddSide(t.Context(), []client.SideRequest{side}))
	reading := state.Reading{Account: p.account, Window: state.FiveHour, UsedPercent: 42, At: p.clock(), ResetsAt: p.clock().Add(time.Hour)}
	p.must(history.AddReadings(t.Context(), []state.Reading{reading}))
	history.Close()
	p.usageOf(p.Monitor, state.ByDay)
	p.must(os.RemoveAll(filepath.Join(p.account, "projects")))
	p.Close()
	p.command("", func(m *Monitor) { figures = p.figures(m) })
	return p, figures
}

func (p *pit) backupPath() string { return ledger.New(p.Paths.Ledger()).BackupPath() }

func (p *pit) content(path string) []byte {
	text, err := os.ReadFile(path)
	p.must(err)
	return text
}

var pageDamage = map[string]func(page []byte, dice *rand.Rand){
	"zeroed": func(page []byte, _ *rand.Rand) { clear(page) },
	"random": func(page []byte, dice *rand.Rand) {
		for i := range page {
			page[i] = byte(dice.Uint32())
		}
	},
	// SQLite fills a page from its end, so these are bytes of rows, and seldom of its structure.
	"flipped": func(page []byte, dice *rand.Rand) {
		for range 3 {
			page[len(page)-1-dice.IntN(24)] ^= 1 << dice.IntN(7)
		}
	},
}

func TestDamageToAnyPageLosesNothing(t *testing.T) {
	// Each way to meet the damage calls damage at its moment, and gives the figures that it then shows.
	ways := map[string]func(p *pit, damage func()) string{
		"usage": func(p *pit, damage func()) (figures string) {
			damage()
			p.command("", func(m *Monitor) {
				p.usageOf(m, state.BySession)
				figures = p.figures(m)
			})
			return figures
		},
		"doctor": func(p *pit, damage func()) (figures string) {
			damage()
			p.command("", func(m *Monitor) {
				found, err := state.Doctor.Call(p.t.Context(), m, state.None{})
				p.must(err)
				if !slices.ContainsFunc(found, func(d state.Diagnosis) bool { return d.Check == "backup" && d.Health == state.Healthy }) {
					p.t.Errorf("got %+v, want a checked backup", found)
				}
				p.must(os.Remove(p.Paths.Ledger())) // What the doctor backed up must be whole too.
				figures = p.figures(m)
			})
			return figures
		},
		"running tray": func(p *pit, damage func()) string {
			p.start()
			defer p.Close()
			p.status()
			damage()
			return p.figures(p.Monitor)
		},
	}
	for way, meet := range ways {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			p, want := archived(t)
			dice := rand.New(rand.NewPCG(1, 1))
			sound := p.content(p.Paths.Ledger())
			backup := p.content(p.backupPath())
			written, err := os.Stat(p.backupPath())
			p.must(err)
			for page := range len(sound) / ledgerPage {
				for _, kind := range []string{"zeroed", "random", "flipped"} {
					p.must(os.RemoveAll(p.Paths.Data))
					p.must(config.WriteFile(p.Paths.Ledger(), sound))
					p.must(config.WriteFile(p.backupPath(), backup))
					p.must(os.Chtimes(p.backupPath(), written.ModTime(), written.ModTime()))
					damaged := slices.Clone(sound)
					pageDamage[kind](damaged[page*ledgerPage:][:ledgerPage], dice)
					if got := meet(p, func() { p.must(os.WriteFile(p.Paths.Ledger(), damaged, 0o600)) }); got != want {
						t.Errorf("page %d %s: got\n%swant\n%s", page+1, kind, got, want)
					}
				}
			}
		})
	}
}

func TestTheTrayBacksUpAtOnceAndThenDailyAndACommandWeekly(t *testing.T) {
	p := newPit(t)
	r := p.racer("shop")
	r.turn()
	backup := p.backupPath()
	// renews reports whether work has the backup written afresh. The link keeps the old file's identity in use.
	renews := func(work func()) bool {
		old := filepath.Join(t.TempDir(), "old")
		p.must(os.Link(backup, old))
		work()
		before, err := os.Stat(old)
		p.must(err)
		after, err := os.Stat(backup)
		p.must(err)
		return !os.SameFile(before, after)
	}
	useAndWait := func(d time.Duration) func() {
		return func() {
			r.turn()
			p.pass(d)
		}
	}
	commandAfter := func(d time.Duration) func() {
		return func() {
			p.past(p.account, p.clock().String(), p.clock(), 1)
			p.now = p.now.Add(d)
			p.command("", func(m *Monitor) { p.usageOf(m, state.ByDay) })
		}
	}
	got := []bool{renews(useAndWait(time.Hour)), renews(useAndWait(24 * time.Hour)), renews(func() { p.pass(48 * time.Hour) })}
	p.Close()
	got = append(got, renews(commandAfter(48*time.Hour)), renews(commandAfter(5*24*time.Hour)))
	if want := []bool{false, true, false, false, true}; !slices.Equal(got, want) {
		t.Errorf("renewed after an hour, a day, idle days, and by commands after 2 and 7 days: got %v, want %v", got, want)
	}
}

func TestHistoryAndLimitsFollowAMovedFolder(t *testing.T) {
	for name, c := range map[string]struct{ named, linked bool }{
		"named": {true, false}, "found": {false, false}, "named through a link": {true, true}, "found through a link": {false, true},
	} {
		t.Run(name, func(t *testing.T) {
			p, _ := archived(t)
			p.past(p.account, "recent", p.clock().Add(-time.Minute), 10)
			p.command("", func(m *Monitor) { p.usageOf(m, state.ByDay) })
			moved := filepath.Join(p.home, ".claude-moved")
			p.must(os.Rename(p.account, moved))
			p.past(moved, "new", p.clock(), 1)
			configDirs := moved
			if c.linked {
				configDirs = p.account
				if runtime.GOOS == "windows" {
					t.Skip("a link needs a privilege")
				}
				p.must(os.Symlink(moved, p.account))
			}
			if !c.named {
				configDirs = ""
			}
			p.command(configDirs, func(m *Monitor) {
				if limits := p.statusOf(m).Limits; len(limits) != 1 || limits[0].UsedPercent != 42 || limits[0].Account != moved {
					t.Errorf("got limits %+v, want 42%% for %s", limits, moved)
				}
				if got := p.usageOf(m, state.ByDay).Total.Requests; got != 312 {
					t.Errorf("got %d requests, want 312", got)
				}
			})
		})
	}
}

func TestForgettingAFolderTakesItOutOfTheTraysDay(t *testing.T) {
	p := newPit(t)
	mistake := filepath.Join(p.home, "mistake")
	p.past(mistake, "theirs", p.clock(), 3)
	p.set("general.folders", mistake)
	p.status()
	p.set("general.folders", "")
	if cost := p.status().Today.CostUSD; cost == nil || *cost == 0 {
		t.Fatalf("got %v for today, want the folder's cost", cost)
	}
	_, err := state.Forget.Call(t.Context(), p, mistake)
	p.must(err)
	if cost := p.status().Today.CostUSD; cost == nil || *cost != 0 {
		t.Errorf("got %v for today, want 0", cost)
	}
}

func TestTheDoctorLetsADamagedFileGoOnlyWhenNothingWasLost(t *testing.T) {
	p, _ := archived(t)
	cut := func(path string) { p.must(os.Truncate(path, int64(len(p.content(path))/2))) }
	cut(p.Paths.Ledger())
	p.diagnosed(map[string]state.Health{"ledger: 301 requests": state.Healthy, "backup: checked": state.Healthy, "you can delete it": state.HealthNote})
	cut(p.Paths.Ledger())
	cut(p.backupPath())
	p.diagnosed(map[string]state.Health{"lost requests": state.HealthNote, "Keep it": state.HealthNote})

	p.must(os.Remove(p.Paths.Ledger()))
	p.must(os.Remove(p.backupPath()))
	p.diagnosed(map[string]state.Health{"ledger: 0 requests": state.Healthy, "Keep it": state.HealthNote})
}
