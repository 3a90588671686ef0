package bridge

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/redact"
)

// SummaryPrompt asks a fork of the session for the heart of a Handoff.
const SummaryPrompt = "Write a handoff for a fresh session that will carry on this work and knows nothing of this conversation. " +
	"Use no tools. Give the goal, what is done, what is left, the decisions made and why, what was tried and failed, and the files " +
	"and commands that matter. Be specific, keep under 400 words, and write nothing but the handoff."

// Summary is a session's answer to the SummaryPrompt. It was paid for, so the mod writes it down as it
// arrives, whether or not Pitwall still waits, and it is kept for as long as the session's transcript.
type Summary struct {
	Text string `json:"text"`
	// At is when it was asked for, during or after the turn with that number.
	At         time.Time `json:"at"`
	Turn       int       `json:"turn"`
	Transcript string    `json:"transcript"`
}

func (f Folder) summaryPath(session string) string {
	return f.path("summaries", fileName(session)+".json")
}

// LastSummary has no Text for a session that was never summarised.
func (f Folder) LastSummary(session string) Summary {
	var summary Summary
	if readJSON(f.summaryPath(session), &summary) != nil {
		return Summary{}
	}
	summary.Text = redact.Text(summary.Text)
	return summary
}

// sweepOrphans deletes the files of a folder whose transcript is gone, and old ones that name none.
func (f Folder) sweepOrphans(now time.Time, folder string) {
	for _, file := range f.list(folder) {
		path := f.path(folder, file.Name())
		var kept struct {
			Transcript string `json:"transcript"`
		}
		orphaned := now.Sub(file.ModTime()) > keepRecaps
		if readJSON(path, &kept) == nil && kept.Transcript != "" {
			_, err := os.Stat(kept.Transcript)
			orphaned = errors.Is(err, fs.ErrNotExist)
		}
		if orphaned {
			_ = os.Remove(path) // If it stays, the next sweep tries again.
		}
	}
}
