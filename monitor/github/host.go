package github

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"
	ghconfig "github.com/cli/go-gh/v2/pkg/config"

	"github.com/pitwall-tray/pitwall/monitor/ipc"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

const (
	requestTimeout = 20 * time.Second
	maxResponse    = 32 << 20
	// GitHub asks for a minute's wait after a rate limit that names none, and has no window over an hour.
	minWait, maxWait = time.Minute, time.Hour
)

// A trouble is a failure in words for the user: one line, with what to do.
type trouble struct {
	text string
	// transient is set when it should end by itself.
	transient bool
}

func (t *trouble) Error() string { return t.text }

// A host is one GitHub, with the user's login there and what is left of its quota.
type host struct {
	name string
	now  func() time.Time

	// serial lets one request out at a time, as GitHub asks, so that none follows a refusal.
	serial sync.Mutex
	client *api.GraphQLClient
	header http.Header // of the latest response

	mu     sync.Mutex
	budget budget
	// retryAt is when GitHub allows the next request.
	retryAt time.Time
	// lacksUntil says how long each of newerFields is left out, for a server too old to have it.
	lacksUntil map[string]time.Time
}

func newHost(name string, now func() time.Time) *host {
	return &host{name: name, now: now, lacksUntil: map[string]time.Time{}}
}

// newerFields are those that an older GitHub Enterprise does not have.
var newerFields = []string{"event", "runAttempt"}

// ask runs a query. With an *api.GraphQLError, into holds what did come; any other error is a *trouble.
func (h *host) ask(ctx context.Context, gh, query string, variables map[string]any, into any) error {
	h.serial.Lock()
	defer h.serial.Unlock()
	if err := h.rateLimitError(); err != nil {
		return err
	}
	if h.client == nil {
		if err := h.connect(ctx, gh); err != nil {
			return err
		}
	}
	for {
		err := h.send(ctx, h.withoutLacking(query), variables, into)
		if !h.learnLacking(err) {
			return err
		}
	}
}

func (h *host) withoutLacking(query string) string {
	for field, until := range h.lacksUntil {
		if h.now().Before(until) {
			query = strings.ReplaceAll(query, " "+field+" ", " ")
		}
	}
	return query
}

// learnLacking reports whether an error names one of newerFields that the server was thought to have.
func (h *host) learnLacking(err error) (learnt bool) {
	var refused *api.GraphQLError
	if !errors.As(err, &refused) {
		return false
	}
	for _, field := range newerFields {
		if strings.Contains(refused.Error(), "'"+field+"'") && !h.now().Before(h.lacksUntil[field]) {
			h.lacksUntil[field] = h.now().Add(24 * time.Hour)
			learnt = true
		}
	}
	return learnt
}

func (h *host) connect(ctx context.Context, gh string) error {
	token, err := token(ctx, h.name, gh)
	if err != nil {
		return err
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: fastPoll + 5*time.Second}
	if config, err := ghconfig.Read(nil); err == nil {
		// go-gh obeys this setting only with its own transport, which would hide the quota's headers.
		if socket, _ := config.Get([]string{"http_unix_socket"}); socket != "" {
			dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
				return dialSocket(ctx, socket)
			}
			transport = &http.Transport{DialContext: dial, DialTLSContext: dial, DisableKeepAlives: true}
		}
	}
	h.client, err = api.NewGraphQLClient(api.ClientOptions{
		Host: h.name, AuthToken: token, Timeout: requestTimeout, LogIgnoreEnv: true,
		Transport:     recorder{transport, &h.header},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	})
	if err != nil {
		return &trouble{text: "Fix gh's config: " + redact.Line(err.Error(), 200)}
	}
	return nil
}

// forget has the next request look for the login again.
func (h *host) forget() {
	h.serial.Lock()
	defer h.serial.Unlock()
	h.client = nil
}

func (h *host) send(ctx context.Context, query string, variables map[string]any, into any) error {
	var data json.RawMessage
	var spent struct{ RateLimit struct{ Cost int } }
	h.header = nil
	err := h.client.DoWithContext(ctx, query, variables, &data)
	if data != nil {
		if broken := errors.Join(json.Unmarshal(data, into), json.Unmarshal(data, &spent)); broken != nil {
			err = broken
		}
	}
	var status *api.HTTPError
	var refused *api.GraphQLError
	limitedByHTTP := errors.As(err, &status) && (status.StatusCode == http.StatusTooManyRequests || strings.Contains(status.Message, "rate limit"))
	limitedByGraphQL := errors.As(err, &refused) && slices.ContainsFunc(refused.Errors, isRateLimit)
	limited := limitedByHTTP || limitedByGraphQL
	if h.header != nil {
		h.noteQuota(h.header, max(spent.RateLimit.Cost, 1), limited)
	}
	rejected := err != nil && (limited || status != nil)
	if wait := h.rateLimitError(); rejected && wait != nil {
		return wait
	}
	if err == nil || refused != nil {
		return err
	}
	if status != nil && status.StatusCode < http.StatusInternalServerError {
		h.client = nil // The user may have logged in again since.
	}
	return h.explain(err, status)
}

func isRateLimit(item api.GraphQLErrorItem) bool { return strings.HasPrefix(item.Type, "RATE_LIMIT") }

// noteQuota notes what a response says of the quota.
func (h *host) noteQuota(header http.Header, cost int, limited bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := h.now()
	quota, _ := strconv.Atoi(header.Get("X-RateLimit-Limit"))
	h.budget.spend(now, cost, quota)

	// GitHub's times are measured against its own clock, in case ours is wrong.
	there, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		there = now
	}
	var wait time.Duration
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		wait = at.Sub(there)
	}
	if reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64); err == nil && header.Get("X-RateLimit-Remaining") == "0" {
		wait = max(wait, time.Unix(reset, 0).Sub(there))
	}
	if limited && wait <= 0 {
		wait = minWait
	}
	if wait > 0 {
		h.retryAt = now.Add(min(wait, maxWait))
	}
}

// rateLimitError is a trouble while GitHub wants no requests, and otherwise nil.
func (h *host) rateLimitError() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := h.now()
	if wait := h.retryAt.Sub(now); wait <= 0 || wait > maxWait { // The clock may have been set back.
		return nil
	}
	return &trouble{transient: true, text: "GitHub has set a rate limit. Wait until " + words.Clock(h.retryAt.Add(time.Minute-1), now) + "."}
}

func (h *host) explain(err error, status *api.HTTPError) *trouble {
	var untrusted *tls.CertificateVerificationError
	switch {
	case errors.As(err, &untrusted):
		return &trouble{text: "The certificate of " + h.name + " is not trusted. Add its authority to this machine."}
	case status == nil && h.header == nil:
		return &trouble{text: "Cannot reach " + h.name + ". Check the network or proxy.", transient: true}
	case status == nil:
		return &trouble{text: "The answer from " + h.name + " could not be read. Check the network or proxy.", transient: true}
	case status.StatusCode == http.StatusUnauthorized:
		return &trouble{text: "GitHub refused the token (401). Run " + loginCommand(h.name) + ", or renew the token in the environment."}
	case status.StatusCode >= http.StatusInternalServerError:
		return &trouble{text: fmt.Sprintf("GitHub is having trouble (%d). Try again in a few minutes.", status.StatusCode), transient: true}
	default:
		return refusal(fmt.Sprintf("GitHub refused access (%d)", status.StatusCode), status.Message)
	}
}

// refusal quotes GitHub's reason for keeping something back.
func refusal(what, reason string) *trouble {
	if reason = strings.TrimRight(redact.Line(reason, 160), "."); reason != "" {
		what += ": " + reason
	}
	return &trouble{text: what + ". Check your access with `gh auth status`."}
}

// recorder keeps each response's header, and bounds its body.
type recorder struct {
	next   http.RoundTripper
	header *http.Header
}

func (r recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := r.next.RoundTrip(request)
	if err == nil {
		*r.header = response.Header
		response.Body = struct {
			io.Reader
			io.Closer
		}{io.LimitReader(response.Body, maxResponse), response.Body}
	}
	return response, err
}

// dialSocket reaches the socket that gh's settings name. The demo's is one of Pitwall's own, and so on
// Windows is a plain file that leads to a pipe.
func dialSocket(ctx context.Context, socket string) (net.Conn, error) {
	if info, err := os.Lstat(socket); err == nil && info.Mode().IsRegular() {
		return ipc.Dial(ctx, socket)
	}
	return new(net.Dialer).DialContext(ctx, "unix", socket)
}
