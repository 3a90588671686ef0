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
