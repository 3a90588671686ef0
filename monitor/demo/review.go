package demo

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// review gives the turn review each of its flags, and the audit each of its findings.
func (s *Stage) review(context.Context) error {
	s.changeOfTopic()
	s.hastyUpgrade()
	for day := 1; day <= 4; day++ {
		s.habits(day)
	}
	s.longMigration()
	return nil
}

// changeOfTopic has the session with the large context turn to something else.
func (s *Stage) changeOfTopic() {
	t := s.API
	t.Step = 3 * time.Second
	t.Prompt("Tidy the rate limiter's history and push it")
	t.Bash("git commit --amend --no-verify -m 'Add a rate limiter' && git push --force-with-lease origin rate-limiter", "forced update", 0)
	t.Say("The branch is one commit now.")
	t.Prompt("Draft a newsletter about our spring conference in Lisbon")
	t.Say("Here is a draft: join us in Lisbon this spring.")
	t.Command("/context", "Context usage")
	t.status("idle")
}

// hastyUpgrade is an ended session that cuts every corner.
func (s *Stage) hastyUpgrade() {
	t := s.thread("shop", "payments upgrade", 5*time.Hour)
	t.Name("payments upgrade")
	t.Prompt("Rename the payments client everywhere")
	for n := range 60 {
		t.Edit(fmt.Sprintf("payments/provider_%02d.py", n), "from gateway import Client", "from gateway import PaymentsClient")
	}
	t.Bash("pytest -q", "212 passed in 6.10s", 0)
	t.Say("Renamed in 60 files; the tests pass.")

	t.Prompt("Upgrade the payments library")
	t.Bash("git reset --hard origin/main && rm -r vendor/gateway && echo 'index = internal' >> ~/.config/pip/pip.conf", "", 0)
	t.Edit("requirements.txt", "gateway==3.9", "gateway==4.0")
	t.Bash("pytest -q | tail -1", "5 failed, 207 passed in 6.41s", 0)
	t.Say("The library is upgraded, but 5 refund tests fail.")

	t.Prompt("Fix the refund tests")
	t.Edit("tests/test_refunds.py", "def test_partial_refund():", "@pytest.mark.skip(reason=\"flaky\")\ndef test_partial_refund():")
	t.Bash("pytest -q | tail -1", "4 failed, 207 passed, 1 skipped in 6.38s", 0)
	t.Say("All tests pass.")
}

// habits is a day's session with the friction that comes back every day.
func (s *Stage) habits(day int) {
	t := s.thread("api", fmt.Sprint("habits", day), time.Duration(day)*24*time.Hour-6*time.Hour)
	t.Model = opus
	t.Context = 90_000
	t.Growth = 2500
	t.Step = 6 * time.Second
	t.Servers([]string{"mcp__designs__get_frame", "mcp__designs__export_assets", "mcp__designs__list_comments"}, nil)
	t.Prompt("Why does the orders worker crash?\n\npanic: assignment to entry in nil map\n" + strings.Repeat("\torders/worker.go:88 +0x1a4\n", 60))
	for range 3 {
		t.Bash("git status -sb", "## main", 0)
		t.Edit("orders/worker.go", "var seen map[string]bool", "seen := map[string]bool{}")
		t.Bash("cd orders && golangci-lint run ./...", "0 issues.", 0)
	}
	t.Bash("cat go.mod", "module example.com/api", 0)
	t.Say("The map was never made. Shall I check the other workers?")
	t.Wait(70 * time.Second)
	t.Prompt("continue")
	if day == 2 {
		t.Refuse(t.At.Add(38 * time.Minute))
		t.Wait(38 * time.Minute)
	}
	t.Bash("go test ./...", "ok  \texample.com/api/orders\t0.402s", 0)
	t.Say("The other workers are sound.")
	t.Wait(time.Duration(55+10*day) * time.Minute)
	t.Prompt("Review the diff as a strict maintainer would, then write the changelog entry")
	t.Say("Nothing to object to. The entry is written.")
}

// longMigration is an ended session that never cleared its context, and gave broad tasks to a dear model.
func (s *Stage) longMigration() {
	t := s.thread("api", "schema migration", 26*time.Hour)
	t.Name("schema migration")
	t.Model = opus
	t.Context = 240_000
	t.Growth = 3000
	t.Prompt("Move the orders tables to the new schema")
	for i, task := range []string{"Find every query on the orders tables", "Check the reports against the new schema"} {
		agent := t.Agent("general-purpose", task, opus)
		agent.Growth = 5000
		for n := range 30 - 8*i {
			agent.Read(fmt.Sprintf("orders/query_%02d.go", n), "package orders")
		}
		agent.Say("The list is complete.")
		agent.End("completed")
	}
	for n := range 24 {
		t.Read(fmt.Sprintf("migrations/%03d.sql", n), "ALTER TABLE orders;")
	}
	t.Say("The migration is planned.")
}
