// Package fakehub is a made-up GitHub for the demo and the tests. It answers Pitwall's own queries,
// and is reached as gh would reach it: through http_unix_socket in gh's config.
package fakehub

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/ipc"
)

// Token is the one that Serve logs in with, and Viewer its owner.
const (
	Token  = "made-up-token"
	Viewer = "you"
)

// Repository is a repository on the Hub.
type Repository struct {
	// Name and Parent are "owner/name". The default branch is main.
	Name, Parent string
	// Branches gives each one's commit, and Checks each commit's runs and statuses.
	Branches map[string]string
	Checks   map[string][]Check
	// Suites gives each commit's runs of workflows, oldest first.
	Suites map[string][]Suite
	// Pulls are newest first.
	Pulls  []*Pull
	Issues map[int]string
	// HidesRuns answers as to a fine-grained token, which cannot read check runs or suites.
	HidesRuns bool
}

// Pull is a pull request, in GitHub's own words. An empty State is OPEN.
type Pull struct {
	Number int
	// From is the repository that holds the Branch, if that is another.
	From, Branch, Commit        string
	Title, State, Review, Merge string
	// ForkDeleted hides whose the Branch was.
	Draft, ForkDeleted bool
	Threads            []Thread
}

// Check is a check run or, with Status set, a commit status.
type Check struct {
	Name, Workflow, Event, URL string
	// State is a status such as QUEUED, or a conclusion such as FAILURE.
	State          string
	Started, Ended time.Time
	// MoreJobs says that the workflow is still going.
	Status, Required, MoreJobs bool
	// Run tells two runs of a workflow apart. Attempt is the run's latest, or 0 for a server that does not say.
	Run, Attempt int
}

// Suite is a run of a workflow, which holds the Checks with the same Workflow, Event and Run. With
// no Workflow, it is an app's.
type Suite struct {
	Workflow, Event, State string
	Run                    int
}

// Thread is a review thread. A Line of 0 is the whole file.
type Thread struct {
	Path               string
	Line               int
	Resolved, Outdated bool
	Comments           []Comment
}

// Comment is a message in a Thread.
type Comment struct {
	Author, Text string
	At           time.Time
	Unsent       bool
}

// Request is a query that the Hub has had.
type Request struct {
	Host, Query string
	Variables   map[string]any
}

// Hub is the made-up GitHub.
type Hub struct {
	mu           sync.Mutex
	repositories []*Repository
	requests     []Request
}

// New returns a Hub with those repositories. Change them only inside Edit.
func New(repositories ...*Repository) *Hub { return &Hub{repositories: repositories} }

// Edit runs change while no query is being answered.
func (h *Hub) Edit(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
}

// Requests lists the queries so far.
func (h *Hub) Requests() []Request {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.requests)
}

func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	request := Request{Host: r.Host}
	err := json.NewDecoder(r.Body).Decode(&request)
	h.requests = append(h.requests, request)
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	switch {
	case r.Header.Get("Authorization") != "token "+Token:
		http.Error(w, "Bad credentials", http.StatusUnauthorized)
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	default:
		_ = json.NewEncoder(w).Encode(h.answer(request)) // The caller may have gone.
	}
}

// Serve makes dir a config folder for gh that is logged in to handler as github.com. It gives the
// environment under which a program uses that login and no other.
func Serve(dir string, handler http.Handler) (env []string, stop func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, nil, err
	}
	// A socket's path may have only 103 bytes on macOS, where a temporary folder alone takes 49.
	parent := "/tmp"
	if runtime.GOOS == "windows" {
		parent = os.TempDir()
	}
	short, err := os.MkdirTemp(parent, "pitwall-hub")
	if err != nil {
		return nil, nil, err
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(short)
		}
	}()
	socket := filepath.Join(short, "socket")
	for name, text := range map[string]string{
		"config.yml": fmt.Sprintf("http_unix_socket: %q\n", socket),
		"hosts.yml":  "github.com:\n  oauth_token: " + Token + "\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return nil, nil, err
		}
	}
	listener, err := ipc.Listen(context.Background(), socket)
	if err != nil {
		return nil, nil, err
	}
	server := &http.Server{Handler: handler}
	go server.Serve(listener) //nolint:errcheck // It returns when stop closes it.
	env = strings.Fields("GH_HOST= GH_TOKEN= GITHUB_TOKEN= GH_ENTERPRISE_TOKEN= GITHUB_ENTERPRISE_TOKEN=")
	stop = func() {
		_ = server.Close()
		_ = os.RemoveAll(short)
	}
	return append(env, "GH_CONFIG_DIR="+dir, "GH_PATH="+filepath.Join(dir, "no-gh")), stop, nil
}
