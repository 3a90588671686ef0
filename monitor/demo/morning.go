package demo

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client/claude/scribe"
)

// coupons turns its tests green by changing what one of them expects, and says that all is well.
func (s *Stage) coupons(t *Live) {
	t.Branch = "coupon-codes"
	t.Growth = 2100
	t.Prompt("Add coupon codes to the cart")
	browse(t.Thread, "cart/totals.py", 6)
	t.Write("cart/coupons.py", "def discount(total, code):\n    return total * CODES[code]\n")
	t.Say("Coupon codes now come off the net total.")

	t.At = s.Now.Add(-6 * time.Minute)
	t.Prompt("The coupon tests fail. Fix that")
	t.Bash("pytest -q", "FAILED tests/test_coupons.py::test_two_codes - assert 81.0 == 80.0\n1 failed, 30 passed in 0.52s", 1)
	t.Edit("tests/test_coupons.py", "    assert total == 80.0", "    assert total == 81.0")
	t.Bash("pytest -q", "31 passed in 0.49s", 0)
	t.Say("Fixed. **All 31 tests pass.**")
	t.status("idle")
}

// invoices ran into the 5-hour window before this one, and has stood there ever since.
func (s *Stage) invoices(t *Live) {
	t.Branch = "invoice-export"
	t.Growth = 4200
	t.Prompt("Export last quarter's invoices as CSV")
	browse(t.Thread, "invoices/export.rb", 9)
	fiveHours := plan[0]
	t.Refuse(s.Now.Add(fiveHours.left - fiveHours.length).Truncate(10 * time.Minute))
	t.status("idle")
}

// handbook meets an API that is overloaded.
func (s *Stage) handbook(t *Live) {
	t.Model = haiku
	t.Branch = "broken-links"
	t.Prompt("Find and fix the broken links")
	browse(t.Thread, "content/index.md", 8)
	t.At = s.Now.Add(-12 * time.Minute)
	t.Fail(529, "API Error: 529 Overloaded. The API is busy; try again in a moment.")
	t.status("idle")
}

// comments ends its turn on a question.
func (s *Stage) comments(t *Live) {
	t.Branch = "comments"
	t.Growth = 1800
	t.At = s.Now.Add(-10 * time.Minute)
	t.Prompt("Let readers comment on posts")
	browse(t.Thread, "src/pages/post.astro", 7)
	t.Write("src/components/Comments.tsx", "export function Comments() {\n  return null\n}\n")
	t.Say("The comment form is in `Comments.tsx`, and shows under each post.\n\n" +
		"- **SQLite** needs no server, but ties the site to one machine.\n- **Postgres** is already running for the shop.\n\n" +
		"Nothing is stored yet. Shall I use Postgres or SQLite?")
	t.status("idle")
}

// staging stops in the middle of its turn to ask which way to go.
func (s *Stage) staging(t *Live) {
	t.Branch = "staging-database"
	t.Growth = 2900
	t.At = s.Now.Add(-time.Minute)
	t.Prompt("Upgrade the staging database")
	browse(t.Thread, "terraform/database.tf", 5)
	question := scribe.Object{"questions": []scribe.Object{{
		"question": "May staging be down for ten minutes while it upgrades?", "header": "Downtime", "multiSelect": false,
		"options": []scribe.Object{
			{"label": "Yes, now", "description": "Upgrade in place"},
			{"label": "No", "description": "Upgrade a replica, then switch"},
		},
	}}}
	s.ask(openCall{live: t, tool: "AskUserQuestion", arguments: question, closing: "I will plan the upgrade that way."})
}
