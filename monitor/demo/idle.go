package demo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
)

// renewEvery is when the warning for an hour's cache falls due.
const renewEvery = 55 * time.Minute

// breaks writes past sessions whose caches were kept warm over a break. One was never taken up again.
func (s *Stage) breaks(context.Context) (err error) {
	for _, pause := range []struct {
		daysAgo, renewals int
		resumed           bool
	}{{16, 1, true}, {12, 2, true}, {9, 3, false}, {5, 1, true}, {2, 2, true}} {
		chore := chores[pause.daysAgo%len(chores)]
		t := s.thread(chore.project, fmt.Sprint("break", pause.daysAgo), time.Duration(pause.daysAgo)*24*time.Hour+4*time.Hour)
		t.Model = opus
		t.Growth = 16_000
		t.Prompt(chore.ask)
		browse(t, chore.file, 9)
		t.Say("Shall I go ahead?")
		report := bridge.Report{Session: t.Session, Transcript: t.Path()}
		for range pause.renewals {
			t.Wait(renewEvery)
			renewal := bridge.SideRequest{Kind: client.SideWarm, Model: t.Model, At: t.At, Tokens: t.Renew()}
			err = errors.Join(err, bridge.In(s.Paths).Spend(&report, renewal))
		}
		if pause.resumed {
			t.Wait(30 * time.Minute)
			t.Prompt("Yes, go ahead")
			t.Edit(chore.file, "pass", "return result")
			t.Say("Done.")
		}
	}
	return err
}
