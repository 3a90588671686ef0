package ledger

import (
	"database/sql"
	"time"

	json "github.com/goccy/go-json"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A summary says what the ledger should hold. Every commit rewrites it, so a table that does not
// match it has been changed by something else.
type summary struct {
	census
	Seals  tableSeals  `json:"seals"`
	Backup backupState `json:"backup"`
	// Epoch is new each time that the ledger is made or rebuilt.
	Epoch int64 `json:"epoch"`
	// Gains counts the changes to this machine's own history in this epoch.
	Gains int64 `json:"gains"`
	// Copies is by machine. A rebuilt ledger has none, and so copies everything again.
	Copies map[string]copyState `json:"copies,omitempty"`
}

// revision changes with this machine's own history.
func (s *summary) revision() int32 { return int32(s.Epoch + s.Gains) }

// A census is how much history there is. The backup has a copy, so that whichever file survives
// can tell whether a restore is complete.
type census struct {
	Responses int64 `json:"responses"`
	// Newest is the time of the latest response.
	Newest int64 `json:"newest"`
	Loss   loss  `json:"loss"`
	// BeganAfterDamage is set if files had been set aside before this history began, and so are no part of it.
	BeganAfterDamage bool `json:"began_after_damage"`
}

// ever counts the responses that the ledger has held, the lost ones included.
func (c census) ever() int64 { return c.Responses + c.Loss.Responses }

// A loss is history that no restore could bring back.
type loss struct {
	Responses int64 `json:"responses"`
	// Uncertain is set when damage left no way to tell how much is missing.
	Uncertain bool `json:"uncertain"`
	// Until is the latest time that it can bear on.
	Until int64 `json:"until"`
}

// since gives the loss if it can bear on the history since then.
func (l loss) since(start time.Time) *state.Loss {
	until := time.UnixMilli(l.Until)
	none := l.Responses == 0 && !l.Uncertain
	if none || until.Before(start) {
		return nil
	}
	if l.Uncertain {
		return &state.Loss{Until: until}
	}
	return &state.Loss{Requests: &l.Responses, Until: until}
}

// tableSeals are sums of the seals of each table's rows, which wrap around.
type tableSeals struct {
	Accounts  int64 `json:"accounts"`
	Sessions  int64 `json:"sessions"`
	Responses int64 `json:"responses"`
	// IDs is for the index of responses, and adds up their ids modulo idModulus.
	IDs         int64 `json:"ids"`
	Readings    int64 `json:"readings"`
	PeriodSums  int64 `json:"period_sums"`
	SessionSums int64 `json:"session_sums"`
}

func loadSummary(q querier) (s summary, err error) {
	var text string
	var seal int64
	found := false
	err = each(q, "SELECT json, seal FROM summary", nil, []any{&text, &seal}, func() {
		found = seal == hash(text) && json.Unmarshal([]byte(text), &s) == nil
	})
	if err == nil && !found {
		err = errDamaged
	}
	return s, err
}

func (s *summary) save(tx *sql.Tx) error {
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	_, err = tx.Exec("INSERT INTO summary VALUES (1, ?1, ?2) ON CONFLICT DO UPDATE SET json = ?1, seal = ?2 WHERE seal != ?2", string(text), hash(string(text)))
	return err
}
