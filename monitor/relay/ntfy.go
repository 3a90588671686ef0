package relay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/pitwall-tray/pitwall/monitor/alert"
	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// unansweredFor is how long an alert stays on the screen alone.
	unansweredFor = 2 * time.Minute
	longestReply  = 16 << 10
)

var ntfy = channel{
	key:     "alerts.ntfy_url",
	address: func(a config.Alerts) string { return a.NtfyURL },
	dueAt:   whenUnanswered,
	send:    publish,
	failed:  "An alert did not reach ntfy",
	tested:  "ntfy has taken a test alert. It should be on your phone now.",
}

// whenUnanswered picks the urgent alerts. One about a session is answered when it no longer holds.
// One about a limit goes on holding, so there a prompt in any session shows that the user has seen it.
func whenUnanswered(a alert.Standing, snap *state.Snapshot) (due time.Time) {
	if !isUrgent(a) {
		return due
	}
	for i := range snap.Sessions {
		s := &snap.Sessions[i]
		if a.Session == "" && !s.Headless && s.Turn.StartedAt.After(a.SentAt) {
			return due
		}
	}
	return a.SentAt.Add(unansweredFor)
}

// A redirect would turn the POST into a GET that seems to succeed, or take it to a host that the user did not name.
var web = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// publish sends the project and the reason, and nothing else of a message.
func publish(ctx context.Context, topic string, m message) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, topic, strings.NewReader(m.Reason))
	if err != nil {
		return finalError{withoutAddress(err)}
	}
	title := "Pitwall"
	if m.Project != nil {
		title += ": " + *m.Project
	}
	request.Header.Set("Title", mime.BEncoding.Encode("UTF-8", title))
	request.Header.Set("Priority", "high")
	request.Close = true
	response, err := web.Do(request)
	if err != nil {
		return withoutAddress(err)
	}
	defer response.Body.Close()

	var reply struct {
		Event string `json:"event"`
	}
	_ = json.UnmarshalRead(io.LimitReader(response.Body, longestReply), &reply) // Any other reply has no event.
	switch code := response.StatusCode; {
	case code == http.StatusOK && reply.Event == "message":
		return nil
	case code == http.StatusOK:
		return finalError{errors.New("what answered is not an ntfy server")}
	case code == http.StatusTooManyRequests, code >= http.StatusInternalServerError:
		return fmt.Errorf("the server answered %d %s", code, http.StatusText(code))
	default:
		return finalError{fmt.Errorf("the server answered %d %s", code, http.StatusText(code))}
	}
}

// withoutAddress drops the URL from an error, since whoever knows a topic can read it.
func withoutAddress(err error) error {
	if failure, is := errors.AsType[*url.Error](err); is {
		return failure.Err
	}
	return err
}
