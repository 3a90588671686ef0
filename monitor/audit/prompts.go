package audit

import (
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// A paste is a prompt of this many lines and characters, or a much longer one.
	pasteLines, pasteLength, longPaste = 10, 400, 2000
	// maxNudge is the length above which a prompt says more than "again".
	maxNudge = 60
)

var (
	nudge = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^((ok|okay|yes|no|please|just|now) )*(continue|go on|keep going|carry on|proceed|resume|retry|again$|try (it |that |this )?again|` +
			`((it|it s|its|that|this) )?(still (fail|broken|not|does|the same|happen)|(didn t|doesn t|did not|does not) work|not working)|same (error|problem|issue)|` +
			`(mach )?weiter|nochmal|continúa|continua|continuez|sigue|продолж|继续|繼續|続け|계속)`)
	})
	// assent is an answer to a question, which no command could save.
	assent = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^((y|n|yes|yep|yeah|no|nope|ok|okay|sure|thanks|thank you|please|do it|go|go ahead|good|great|sounds good|looks good|lgtm|ja|nein|oui|sí|si|да|好|好的|はい|#) ?)*$`)
	})
)

func (t *thread) prompt(r *client.Record) {
	m := momentOf(r, r.Text)
	previous := t.lastPrompt
	if isPaste(r) {
		t.paste(m, int64(len(r.Text)/charsPerToken))
		t.lastPrompt = m
		return
	}
	text := plain(r.Text)
	m.key = xxhash.Sum64String(text)
	t.lastPrompt = m
	isNudge := len(text) <= maxNudge && nudge().MatchString(text)
	repeatsUnanswered := m.key == previous.key && !t.repliedAt.After(previous.at)
	switch {
	case assent().MatchString(text):
	case isNudge, repeatsUnanswered:
		m.time = state.AuditPrompt
		if !t.repliedAt.IsZero() {
			m.time += min(max(r.At.Sub(t.repliedAt), 0), state.AuditIdle)
		}
		t.retries = append(t.retries, m)
	default:
		m.time = state.AuditPrompt + time.Duration(len(strings.Fields(text)))*time.Minute/state.AuditWordsPerMinute
		t.prompts = append(t.prompts, m)
	}
}

func isPaste(r *client.Record) bool {
	manyLines := strings.Count(r.Text, "\n")+1 >= pasteLines && len(r.Text) >= pasteLength
	return r.Pasted || manyLines || len(r.Text) >= longPaste
}

// plain reduces a prompt to its words, so that case, punctuation and numbers make no difference.
func plain(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !unicode.IsMark(c) })
	for i, word := range words {
		if strings.TrimFunc(word, unicode.IsDigit) == "" {
			words[i] = "#"
		}
	}
	return strings.Join(words, " ")
}

func (t *thread) paste(m moment, tokens int64) {
	m.cost = cost{time: state.AuditPaste, tokens: tokens}
	if t.inContext == nil {
		t.inContext = map[int]float64{}
	}
	t.inContext[len(t.pastes)] = t.carried
	t.pastes = append(t.pastes, m)
}

// dropPastes prices the pastes in the context when it ends: as input once, then read by each request.
func (t *thread) dropPastes() {
	for i, since := range t.inContext {
		m := &t.pastes[i]
		m.usd = float64(m.tokens) * (t.rates.input + t.carried - since)
		m.unpriced = !t.rates.priced
	}
	t.inContext = nil
}
