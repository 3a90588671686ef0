package session

import "testing"

func TestLastWords(t *testing.T) {
	for answer, want := range map[string]string{
		"":                                      "",
		"Done. On `dev` now.":                   "Done. On dev now.",
		"It works.\n\n**All 31 tests\npass.**":  "All 31 tests pass.",
		"The fix is in. Want me to close it?":   "Want me to close it?",
		"Done. Use a cache, e.g. redis? Or no?": "Use a cache, e.g. redis? Or no?",
		"完成了。要推送吗？":                             "要推送吗？",
		"It is built.\n\nWhich one?\n\n1. Postgres\n2. SQLite\n\nI would pick 1.":      "Which one? 1. Postgres 2. SQLite I would pick 1.",
		"Why did it fail?\n\nOne.\n\nTwo.\n\nThree.\n\nIt is fixed.":                   "It is fixed.",
		"All tests pass.\n\n## Changes\n\n| a | b |\n|---|---|\n\nBoth now:\n- x\n- y": "All tests pass.",
		"Run this.\n\n```sh\ntest -n \"$x\" ? a\n\nmake\n```\n":                        "Run this.",
		"Changes:\r\n- one\r\n- two\r\n":                                               "Changes: - one - two",
	} {
		if got := lastWords(answer); got != want {
			t.Errorf("%q: got %q, want %q", answer, got, want)
		}
	}
}
