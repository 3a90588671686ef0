package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
)

const (
	fable  = "claude-fable-5-2"
	opus   = "claude-opus-5-6"
	sonnet = "claude-sonnet-5-6"
	haiku  = "claude-haiku-5-5"

	pastDays = 45
)

var chores = []struct{ project, model, ask, file string }{
	{"shop", sonnet, "Add coupon codes to the cart", "cart/coupons.py"},
	{"shop", opus, "Find out why checkout is slow", "checkout/views.py"},
	{"shop", sonnet, "Show stock levels on product pages", "catalog/stock.py"},
	{"api", opus, "Paginate the orders endpoint", "orders/list.go"},
	{"api", fable, "Design the webhook retry queue", "hooks/queue.go"},
	{"api", opus, "Move sessions to the new store", "auth/session.go"},
	{"blog", sonnet, "Fix the dates in the RSS feed", "src/feed.ts"},
	{"blog", sonnet, "Give the archive page a dark theme", "src/archive.astro"},
	{"infra", sonnet, "Split the staging network", "staging/network.tf"},
}

// past writes some weeks of ended sessions, fewer at weekends.
func (s *Stage) past(context.Context) error {
	dice := rand.New(rand.NewPCG(1, 2))
	for day := pastDays; day >= 1; day-- {
		count := 2 + dice.IntN(3)
		if weekday := s.Now.AddDate(0, 0, -day).Weekday(); weekday == time.Saturday || weekday == time.Sunday {
			count = dice.IntN(2)
		}
		for n := range count {
			chore := chores[dice.IntN(len(chores))]
			ago := time.Duration(day)*24*time.Hour + time.Duration(dice.IntN(180))*time.Minute
			t := s.thread(chore.project, fmt.Sprint("past", day, n), ago)
			t.Model = chore.model
			t.Growth = int64(9000 + dice.IntN(14_000))
			t.Step = 20 * time.Second
			t.Prompt(chore.ask)
			browse(t, chore.file, 4+dice.IntN(8))
			t.Edit(chore.file, "pass", "return result")
			t.Say("Done.")
		}
	}
	return nil
}

// browse has a thread look around for that many steps.
func browse(t *scribe.Thread, file string, steps int) {
	for step := range steps {
		if step%3 == 2 {
			t.Call("Grep", scribe.Object{"pattern": "TODO"}, file)
		} else {
			t.Read(file, "…")
		}
	}
}
