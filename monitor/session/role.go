package session

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// roleStems are the beginnings of the words that give a role away.
var roleStems = []struct {
	role  state.Role
	stems string
}{
	{state.Reviewer, "review audit critiq inspect secur"},
	{state.Tester, "test qa verif reproduc benchmark"},
	{state.Planner, "plan architect design outlin"},
	{state.Researcher, "research investigat compar analy guide study evaluat"},
	{state.Explorer, "explor find search map locat scan list trace survey look"},
	{state.Writer, "docs document readme changelog draft summar translat writer"},
	{state.Builder, "build implement fix refactor creat add migrat develop engineer debug updat write port"},
}

// roleOf goes by an agent's type, and otherwise by the first telling word of its task.
func roleOf(kind, task string) state.Role {
	vague := state.General
	for _, text := range []string{kind, task} {
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
			for _, r := range roleStems {
				if !slices.ContainsFunc(strings.Fields(r.stems), func(stem string) bool { return strings.HasPrefix(word, stem) }) {
					continue
				}
				// What is written or added says more than the verb: "write tests", "add docs".
				if slices.Contains([]string{"write", "add", "update"}, word) {
					vague = r.role
				} else if vague == state.General || r.role == state.Tester || r.role == state.Writer {
					return r.role
				}
			}
		}
	}
	return vague
}
