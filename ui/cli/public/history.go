package public

import (
	"time"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Folders is what `folders` prints.
func Folders(folders []state.HistoryFolder) Document {
	return Document{list(folders, newFolder)}
}

type forgotten struct {
	Forgotten folder `json:"forgotten"`
}

// Forget is what `forget` prints.
func Forget(f state.HistoryFolder) Document {
	return Document{forgotten{Forgotten: newFolder(f)}}
}

type folder struct {
	Dir            string    `json:"dir"`
	Client         string    `json:"client"`
	Machine        *string   `json:"machine"`
	OtherPaths     []string  `json:"other_paths"`
	Exists         bool      `json:"exists"`
	Watched        bool      `json:"watched"`
	Requests       int64     `json:"requests"`
	SharedRequests int64     `json:"shared_requests"`
	Readings       int64     `json:"readings"`
	FirstAt        time.Time `json:"first_at"`
	LastAt         time.Time `json:"last_at"`
}

func newFolder(f state.HistoryFolder) folder {
	return folder{
		Dir:            f.Dir,
		Client:         string(f.Client),
		Machine:        nullIfZero(f.Machine),
		OtherPaths:     f.OtherPaths,
		Exists:         f.Exists,
		Watched:        f.Watched,
		Requests:       f.Requests,
		SharedRequests: f.SharedRequests,
		Readings:       f.Readings,
		FirstAt:        f.FirstAt,
		LastAt:         f.LastAt,
	}
}

type listedSession struct {
	ID        string    `json:"id"`
	Title     *string   `json:"title"`
	Project   string    `json:"project"`
	Branch    *string   `json:"branch"`
	Client    string    `json:"client"`
	Machine   *string   `json:"machine"`
	StartedAt time.Time `json:"started_at"`
	LastAt    time.Time `json:"last_at"`
	CostUSD   *float64  `json:"cost_usd"`
	Match     *string   `json:"match"`
}

// Sessions is what `sessions` prints.
func Sessions(rows []state.UsageRow) Document { return Document{list(rows, newListedSession)} }

func newListedSession(r state.UsageRow) listedSession {
	return listedSession{
		ID:        r.Key,
		Title:     nullIfZero(r.Title),
		Project:   r.Project,
		Branch:    nullIfZero(r.Branch),
		Client:    string(r.Client),
		Machine:   nullIfZero(r.Machine),
		StartedAt: r.StartedAt,
		LastAt:    r.LastAt,
		CostUSD:   r.CostUSD,
		Match:     optional(r.Match, func(m state.Match) string { return m.Line }),
	}
}
