package demo

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/github/fakehub"
)

// run is a job that started some minutes ago. It is still going if it took no seconds.
func (s *Stage) run(name, state string, minutesAgo, seconds int) fakehub.Check {
	check := fakehub.Check{Name: name, Workflow: "CI", State: state, Required: seconds > 60, Started: s.Now.Add(-time.Duration(minutesAgo) * time.Minute)}
	if seconds > 0 {
		check.Ended = check.Started.Add(time.Duration(seconds) * time.Second)
	}
	return check
}

func (s *Stage) remark(path string, line int, minutesAgo int, text string) fakehub.Thread {
	return fakehub.Thread{Path: path, Line: line, Comments: []fakehub.Comment{{Author: "reviewer", Text: text, At: s.Now.Add(-time.Duration(minutesAgo) * time.Minute)}}}
}

func (s *Stage) shopOnGitHub() *fakehub.Repository {
	return &fakehub.Repository{
		Name: "example/shop", Issues: map[int]string{42: "Cart tax is a cent off"},
		Pulls: []*fakehub.Pull{{
			Number: 57, Title: "Round cart tax once, on the total", Branch: s.Shop.Branch, Draft: true, Review: "CHANGES_REQUESTED", Merge: "BEHIND",
			Threads: []fakehub.Thread{
				s.remark("cart/totals.py", 18, 26, "This rounds a float. Could it use Decimal, as the invoice code does?"),
				s.remark("tests/test_cart.py", 64, 24, "Please add a case with a discount, since that is where the cent went missing."),
			},
		}},
		Checks: map[string][]fakehub.Check{"": {
			s.run("test", "FAILURE", 41, 134), s.run("lint", "SUCCESS", 41, 19), s.run("types", "SUCCESS", 41, 48), s.run("build", "SUCCESS", 41, 71),
			{Name: "preview", Status: true, State: "SUCCESS", Started: s.Now.Add(-38 * time.Minute)},
		}},
	}
}

func (s *Stage) apiOnGitHub() *fakehub.Repository {
	return &fakehub.Repository{
		Name:   "example/api",
		Pulls:  []*fakehub.Pull{{Number: 118, Title: "Limit requests for each API key", Branch: s.API.Branch, Review: "APPROVED", Merge: "CLEAN"}},
		Checks: map[string][]fakehub.Check{"": {s.run("test", "SUCCESS", 50, 96), s.run("vet", "SUCCESS", 50, 22), s.run("deploy", "SKIPPED", 48, 1)}},
	}
}

func (s *Stage) blogOnGitHub() *fakehub.Repository {
	return &fakehub.Repository{
		Name: "example/blog",
		Pulls: []*fakehub.Pull{{
			Number: 9, Title: "Add search to the site", Branch: s.Blog.Branch, Review: "REVIEW_REQUIRED", Merge: "BLOCKED",
			Threads: []fakehub.Thread{s.remark("src/lib/index.ts", 31, 6, "The whole index loads with the page. Can it wait until the search box has the focus?")},
		}},
		Checks: map[string][]fakehub.Check{"": {
			s.run("build", "SUCCESS", 3, 64), s.run("links", "SUCCESS", 3, 12), s.run("unit", "SUCCESS", 3, 37), s.run("browser", "IN_PROGRESS", 1, 0),
		}},
	}
}
