package ledger

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const formatOne = "testdata/format-1.sql"

func TestFormatOneOpensWhole(t *testing.T) {
	r := newRig(t)
	must(t, os.MkdirAll(filepath.Dir(r.path), 0o700))
	r.exec(string(r.content(formatOne)))

	// The same responses must be known again when their transcripts turn up in another folder.
	for _, scope := range []Scope{{Standing: true}, {Standing: true, Accounts: []string{samples}}} {
		for _, by := range state.Groupings {
			report := r.query(scope, state.UsageQuery{By: by}, noon)
			got := fmt.Sprintf("%d %.9f %v", report.Total.Requests, *report.Total.CostUSD, report.Loss)
			if want := "41 1.257824875 <nil>"; got != want {
				t.Errorf("%+v by %s: got %s, want %s", scope, by, got, want)
			}
		}
	}
	if got := r.readingsOf("/home/dev/.claude"); got != "[100]" || len(r.SetAside()) > 0 {
		t.Errorf("got readings %s and %q set aside, want [100] and nothing", got, r.SetAside())
	}
}

// Version 0.1.0 wrote that ledger from the sample home, and then printed that report.
func TestTheReleasedProgramsLedgerIsKeptAndGivesItsReport(t *testing.T) {
	r := newRig(t)
	unzipped, err := gzip.NewReader(bytes.NewReader(r.content("testdata/released-ledger.db.gz")))
	must(t, err)
	old, err := io.ReadAll(unzipped)
	must(t, err)
	must(t, os.MkdirAll(filepath.Dir(r.path), 0o700))
	must(t, os.WriteFile(r.path, old, 0o600))
	var printed state.UsageReport
	must(t, json.Unmarshal(r.content("testdata/released-usage.json"), &printed))
	figures := func(report state.UsageReport) (text string) {
		for _, row := range report.Rows {
			text += fmt.Sprintf("%s %d %v %d %.9f\n", row.Key, row.Requests, row.Tokens, row.Searches, *row.CostUSD)
		}
		return text
	}

	// An upgrade that cannot keep its copy does not begin.
	obstacle := r.path + formerMark + ".new"
	must(t, os.MkdirAll(filepath.Join(obstacle, "in the way"), 0o700))
	if _, err := r.Readings(t.Context(), noon); err == nil || !bytes.Equal(r.content(r.path), old) {
		t.Errorf("with no room for a copy: got %v, want an error and the ledger as it was", err)
	}
	must(t, os.RemoveAll(obstacle))

	query := state.UsageQuery{By: state.BySession, Filter: state.Filter{Client: state.ClaudeCode, Machine: state.LocalMachine}}
	if got, want := figures(r.query(usual(), query, noon)), figures(printed); got != want || len(printed.Rows) != 7 {
		t.Errorf("got\n%s\nwant these seven\n%s", got, want)
	}
	if !bytes.Equal(r.content(r.path+formerMark), old) || len(r.SetAside()) > 0 {
		t.Errorf("got a changed copy or %q set aside, want the old file as it was and nothing", r.SetAside())
	}

	laptop := newRig(t)
	r.account = filepath.Join(t.TempDir(), "unused")
	laptop.pull("box", r, 0)
	if got := laptop.everywhere(state.ByMachine, state.Filter{}).Total.Requests; got != 41 || laptop.readingsOf("box:/home/dev/.claude") != "[100]" {
		t.Errorf("got %d requests and the readings %s on another machine, want 41 and [100]", got, laptop.readingsOf("box:/home/dev/.claude"))
	}
}

// downgrade rewrites the ledger as the first version would have written it, with no backup.
func (r *rig) downgrade() {
	r.Close()
	current := filepath.Join(filepath.Dir(r.path), "current")
	must(r.t, os.Rename(r.path, current))
	must(r.t, os.Remove(r.BackupPath()))
	tables := regexp.MustCompile(`(?s)CREATE TABLE .*?;`).FindAllString(string(r.content(formatOne)), -1)
	r.exec(fmt.Sprintf(`PRAGMA page_size = 16384; PRAGMA journal_mode = wal; PRAGMA user_version = 1; %s ATTACH '%s' AS new;
		INSERT INTO accounts SELECT id, dir, standing FROM new.accounts;
		INSERT INTO files SELECT id, account, stamp, skipped, place FROM new.files;
		INSERT INTO sessions SELECT id, name, project, rank, last_at FROM new.sessions;
		INSERT INTO classes SELECT * FROM new.classes;
		INSERT INTO responses SELECT id, packed FROM new.responses;
		INSERT INTO period_sums SELECT * FROM new.period_sums;
		INSERT INTO session_sums SELECT * FROM new.session_sums;
		INSERT INTO readings SELECT at, account, window, session, used, resets_at FROM new.readings`, strings.Join(tables, "\n"), current))
	must(r.t, os.Remove(current))
}

func TestFormatOneWithADestroyedHeaderOpensWhole(t *testing.T) {
	r, want := archive(t, 4, 100)
	r.downgrade()
	r.damage(r.path, zeroHeader)
	r.expectWhole(want)
}

func TestWhatTheFirstVersionSetAsideComesBack(t *testing.T) {
	r, _ := archive(t, 4, 100)
	want := r.report(state.ByDay).Total.Tokens
	r.downgrade()
	r.damage(r.path, zeroHeader)
	aside := r.content(r.path)
	r.damage(r.path, deleted)

	want.Add(r.fillAs("later", noon, 1, 10), 1)
	r.report(state.ByDay)
	r.downgrade()
	must(t, os.WriteFile(r.path+damagedMark+"20270102-120000.000.db", aside, 0o600))
	r.expect(want)
}

// Such a ledger has no backup, but its responses and its two tables of sums outvote one another.
func TestAnyPageOfFormatOneCanBeLostWithoutLosingATotal(t *testing.T) {
	r, _ := archive(t, 3, 150)
	r.fillAs("still there", noon, 1, 100)
	r.fillAs("and this", noon.AddDate(0, 0, -1), 1, 100)
	want := r.report(state.ByDay).Total
	r.downgrade()
	sound := r.content(r.path)
	for n := range pages(sound) {
		must(t, os.RemoveAll(filepath.Dir(r.path)))
		must(t, os.MkdirAll(filepath.Dir(r.path), 0o700))
		must(t, os.WriteFile(r.path, sound, 0o600))
		r.damage(r.path, func(text []byte) []byte {
			clear(pages(text)[n])
			return text
		})
		for _, by := range []state.Grouping{state.ByDay, state.BySession} {
			got := r.report(by)
			if got.Total.Requests != want.Requests || got.Total.Tokens != want.Tokens || got.Loss != nil {
				t.Errorf("page %d, by %s: got %+v and loss %+v, want %+v and none", n+1, by, got.Total, got.Loss, want)
			}
		}
		r.Close()
	}
}

func TestAChangedFigureInFormatOneIsOutvoted(t *testing.T) {
	for _, change := range []string{
		"UPDATE responses SET packed = (SELECT packed FROM responses WHERE rowid = 2) WHERE rowid = 1",
		"UPDATE period_sums SET output = output + 1",
		"UPDATE session_sums SET requests = requests + 1",
	} {
		t.Run(change, func(t *testing.T) {
			r, want := archive(t, 3, 10)
			r.downgrade()
			r.exec(change)
			r.expectWhole(want)
		})
	}
}

func TestFormatOneThatIsCutShortSaysSo(t *testing.T) {
	r, _ := archive(t, 4, 400)
	r.downgrade()
	r.damage(r.path, func(text []byte) []byte { return text[:6*pageSize] })
	if report := r.report(state.ByDay); report.Loss == nil {
		t.Errorf("got %d of 1601 requests and no loss, want a loss", report.Total.Requests)
	}
}
