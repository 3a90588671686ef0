package claude

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/client"
)

func TestWhatWasTyped(t *testing.T) {
	user := func(more, text string) string {
		return fmt.Sprintf(`{"type":"user",%s"message":{"content":%q}}`, more, text)
	}
	queued := func(more, text string) string {
		return fmt.Sprintf(`{"type":"attachment","attachment":{"type":"queued_command",%s"prompt":%q}}`, more, text)
	}
	const human, long = `"origin":{"kind":"human"},`, longAttachment
	for _, c := range []struct {
		line string
		kind client.Kind
		text string
	}{
		{user("", "<ide_selection>a\n</ide_selection>\n<ide_diagnostics a=\"1\">b</ide_diagnostics> tidy"), client.Prompt, "tidy"},
		{user("", "tidy\n<system-reminder>be brief</system-reminder>\n"), client.Prompt, "tidy"},
		{user("", "<div>a</div> is not centred"), client.Prompt, "<div>a</div> is not centred"},
		{user("", "<my-button> does not render"), client.Prompt, "<my-button> does not render"},
		{user(human, "<my_task>tidy</my_task>"), client.Prompt, "<my_task>tidy</my_task>"},
		{user("", "<some-new-tag>news</some-new-tag>"), client.Injected, ""},
		{user(`"origin":{"kind":"channel"},`, "news"), client.Injected, ""},
		{user("", "Operation stopped by hook: no"), client.Injected, ""},
		{user("", "Implement the following plan:\n\n# Tax\n\nRound it."), client.Plan, "Tax\n\nRound it."},
		{user("", "Implement the following plan: round it"), client.Prompt, "Implement the following plan: round it"},
		{user(`"isSidechain":true,`, "<teammate-message>look</teammate-message>"), client.Prompt, "<teammate-message>look</teammate-message>"},
		{user("", "<local-command-stdout>Login successful</local-command-stdout>"), client.SignIn, ""},
		{user("", "Login successful, it says"), client.Prompt, "Login successful, it says"},
		{queued(human, strings.Repeat("a", long)), client.Prompt, strings.Repeat("a", long)},
		{queued("", "<task-notification><task-id>a</task-id><status>completed</status></task-notification>"), client.TaskEnd, ""},
		{queued(`"isMeta":true,`, "news"), client.Injected, ""},
	} {
		r, err := decodeWhole([]byte(c.line))
		if err != nil || r.Kind != c.kind || r.Text != c.text || !mayTalk([]byte(c.line)) {
			t.Errorf("%.200s: got kind %d and %.80q, %v; want kind %d and %.80q", c.line, r.Kind, r.Text, err, c.kind, c.text)
		}
	}
}
