//go:build e2e

package e2e

import (
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/e2e/fakeapi"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// topicMessages reads a topic as a phone does, as "title | message".
func topicMessages(topic string) (messages []string) {
	response, err := http.Get(topic + "/json?poll=1") //nolint:noctx // It is on loopback, and answers at once.
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	gjson.ForEachLine(string(text), func(line gjson.Result) bool {
		messages = append(messages, line.Get("title").Str+" | "+line.Get("message").Str)
		return true
	})
	return messages
}

func TestAnUnansweredPromptReachesARealNtfyAndTheCommand(t *testing.T) {
	if _, err := exec.LookPath("ntfy"); err != nil {
		t.Skip("ntfy is not installed; conda-forge has it")
	}
	t.Parallel() // It spends two minutes waiting.
	const topic = "http://127.0.0.1:4590/hush"
	w := newWorld(t)
	w.start("ntfy", "serve", "--listen-http", "127.0.0.1:4590", "--cache-file", w.path("~/ntfy.db"), "--config", w.write("~/ntfy.yml", "visitor-request-limit-burst: 100000"))
	eventually(t, "ntfy to listen", func() bool { return listening(4590) })
	w.write(w.paths.Config, "[alerts]\nwaiting_after = \"1s\"\nntfy_url = \""+topic+"\"\ncommand = \"tee -a ~/heard\"\n")
	w.dir = w.path("~/café")
	w.write("README", "")
	w.api.On("private plans", fakeapi.Use(fakeapi.Write(w.path(".claude/settings.json"), "{}")))
	w.tray()

	_, err := state.TestRelay.Call(t.Context(), w.backend(), "alerts.ntfy_url")
	must(t, err)
	w.terminal().send("save the private plans")
	eventually(t, "the command to hear", func() bool { return strings.Contains(w.read("~/heard"), `"kind":"waiting"`) })
	sentAt := gjson.Get(w.read("~/heard"), "at").Time()

	time.Sleep(time.Until(sentAt.Add(110 * time.Second)))
	if got := topicMessages(topic); len(got) != 1 {
		t.Fatalf("before two minutes: got %q, want only the test", got)
	}
	eventually(t, "the alert to reach ntfy", func() bool { return len(topicMessages(topic)) == 2 })
	if got, want := topicMessages(topic)[1], "Pitwall: café | A session asks permission"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
