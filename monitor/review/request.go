package review

import (
	"slices"
	"strings"

	"github.com/pitwall-tray/pitwall/monitor/lazy"
)

const (
	// maxRequest is how much of a prompt is searched for what it asks.
	maxRequest = 32 << 10
	// shortReply is the length up to which a prompt that agrees takes its meaning from what came before.
	shortReply = 80
)

const (
	changeVerb = `(updat|chang|adjust|adapt|rewrit|rework|refactor|migrat|port|remov|delet|drop|replac|regenerat|re-?record|refresh|relax|loosen|modif|edit|align|correct|consolidat|simplif)(e|ing|y)?`
	testNoun   = `(tests?|specs?|assertions?|expectations?|expected (values?|output)|snapshots?|fixtures?|golden files?|\S*([._](test|spec)\.\w+|\btest_\w+|conftest)\S*)`
)

var (
	asksForChange = lazy.Regexp(`\b` + changeVerb + `:? (\S+ ){0,4}?` + testNoun + `\b|` +
		`\bfix (the |that |this |those )?(\S+ )?(assertions?|expectations?|fixtures?|snapshots?)\b|` +
		`\b` + testNoun + ` (\S+ ){0,2}?(is|are|looks?|seems?) (\S+ )?(wrong|outdated|out of date|stale|obsolete|incorrect)\b|` +
		`\b` + testNoun + ` (needs?|should|must|can|will need) (to )?(be )?(` + changeVerb + `(ed)?|expect)\b`)
	// clearsCode leaves only the tests to blame.
	clearsCode = lazy.Regexp(`\b(code|implementation|behaviou?r) is (right|correct|intended|fine)\b`)
	// otherPurpose, between a verb and the tests, shows that the verb is about something else.
	otherPurpose = lazy.Regexp(`\b(so|until|make|makes|run|rerun|pass|then|if|when|because|that|add|write|ensure|check|code|breaks?|broke)\b`)
	doubts       = lazy.Regexp(`\b(if|whether|sure|ensure|check|verify|until)\b|\?|n't`)
	forbids      = lazy.Regexp(`\b(not|never|without|no|avoid|instead of|rather than|why)\b|n't|\bdont\b`)
	agrees       = lazy.Regexp(`^\W*(y|yes|yep|yeah|yup|ok|okay|sure|go|do|sounds good|let'?s|option|all|both|(fix|update|change) (it|that|this|them)|\d)\b|\b(continue|proceed|carry on|go on|go ahead|keep going)\b`)
	ofFailure    = lazy.Regexp(`(?i)\bfail(s|ed|ing|ures?)?\b|\bbroken\b|AssertionError`)
)

// A request is what the user asked of a turn.
type request struct {
	text string
	// allows is the answer of allowsTestChanges, once that has been asked.
	allows *bool
}

// newRequest reads a prompt. One that only agrees, or says to go on, stands for the previous request
// and for what its answer proposed.
func newRequest(prompt string, previous *turn) request {
	if previous != nil && len(prompt) <= shortReply && agrees().MatchString(strings.ToLower(prompt)) {
		prompt += "\n" + previous.said + "\n" + previous.request.text
	}
	return request{text: head(prompt, maxRequest)}
}

// allowsTestChanges reports whether the user asked for tests to change. To ask that they pass is not that.
func (r *request) allowsTestChanges() bool {
	if r.allows == nil {
		r.allows = new(slices.ContainsFunc(ending().Split(plainWords(r.text), -1), asksToChangeTests))
	}
	return *r.allows
}

func asksToChangeTests(sentence string) bool {
	if clearsCode().MatchString(sentence) && !doubts().MatchString(sentence) {
		return true
	}
	for _, at := range asksForChange().FindAllStringIndex(sentence, -1) {
		clause := sentence[strings.LastIndexAny(sentence[:at[0]], ",:")+1 : at[1]]
		if !forbids().MatchString(clause) && !otherPurpose().MatchString(sentence[at[0]:at[1]]) {
			return true
		}
	}
	return false
}

// names reports whether the user gave all of these values. A prompt about a failure does not count,
// since the output that it quotes holds the wrong value too.
func (r *request) names(values []string) bool {
	isMissing := func(value string) bool { return !holdsWord(r.text, value) }
	return len(values) > 0 && !slices.ContainsFunc(values, isMissing) && !ofFailure().MatchString(r.text)
}

// holdsWord reports whether text holds word, other than as a part of a longer word or number.
func holdsWord(text, word string) bool {
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		start := from + at
		end := start + len(word)
		joinsBefore := start > 0 && isWordByte(text[start-1]) && isWordByte(word[0])
		joinsAfter := end < len(text) && isWordByte(text[end]) && isWordByte(word[len(word)-1])
		if !joinsBefore && !joinsAfter {
			return true
		}
		from = start + 1
	}
	return false
}

// plainWords gives prose in lower case and without its Markdown.
func plainWords(text string) string {
	return strings.NewReplacer("*", "", "`", "", "’", "'").Replace(strings.ToLower(text))
}
