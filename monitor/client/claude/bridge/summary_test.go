package bridge

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestSummariesAndRecapsGoWithTheirTranscript(t *testing.T) {
	folder := Folder(t.TempDir())
	transcript := filepath.Join(t.TempDir(), "s.jsonl")
	now := time.Now()
	err := errors.Join(
		os.WriteFile(transcript, nil, 0o600),
		folder.KeepSummary("s", Summary{Text: "Half done.", Turn: 3, Transcript: transcript}),
		folder.KeepRecap("s", transcript, state.Recap{Turn: 3}),
	)
	if err != nil {
		t.Fatal(err)
	}
	check := func(when string, at time.Time, wantSummary, wantRecap int) {
		t.Helper()
		folder.Sweep(at, nil, nil, nil)
		if summary, recap := folder.LastSummary("s").Turn, folder.LastRecap("s").Turn; summary != wantSummary || recap != wantRecap {
			t.Errorf("%s: got a summary of turn %d and a recap of turn %d, want %d and %d", when, summary, recap, wantSummary, wantRecap)
		}
	}
	check("at first", now, 3, 3)
	check("after a year", now.AddDate(1, 0, 0), 3, 0)
	if err := errors.Join(folder.KeepRecap("s", transcript, state.Recap{Turn: 3}), os.Remove(transcript)); err != nil {
		t.Fatal(err)
	}
	check("with no transcript", now, 0, 0)
}
