package ledger

import "github.com/pitwall-tray/pitwall/monitor/state"

const (
	// pageFormat is raised only for a change that an older reader would misread.
	pageFormat = 1
	// maxPageBytes bounds a page's entries, and leaves room in a megabyte for what surrounds them.
	maxPageBytes = 990_000
	// pageItems is the most responses, and the most readings, in one page.
	pageItems = 12_000
)

// A page is the Entries of a state.HistoryPage: some of one machine's history, in terms that do not
// depend on its ledger's format.
//
// The two ends need not be of one version. So a field is only ever added, and a number only at the end
// of a response. A reader passes over what it does not know, and takes what is missing as zero.
type page struct {
	Format int `json:"format"`
	// From is the position that it follows, which is empty if it starts afresh.
	From     string        `json:"from"`
	Accounts []pageAccount `json:"accounts"`
	// Holders are sets of places in Accounts.
	Holders  [][]int64     `json:"holders"`
	Classes  []pageClass   `json:"classes"`
	Sessions []pageSession `json:"sessions"`
	Agents   []string      `json:"agents"`
	// Responses has the numbers of each, in the order of pageResponse.numbers.
	Responses [][]int64     `json:"responses"`
	Readings  []pageReading `json:"readings"`
}

type pageAccount struct {
	Dir    string           `json:"dir"`
	Client state.ClientName `json:"client"`
}

type pageClass struct {
	Model  string `json:"model"`
	Fast   bool   `json:"fast,omitempty"`
	Region string `json:"region,omitempty"`
	Band   int64  `json:"band,omitempty"`
}

type pageSession struct {
	Name string `json:"name"`
	// Project is the root of its repository, which only its own machine can find.
	Project   string `json:"project"`
	StartedAt int64  `json:"started_at"`
}

// A pageResponse has, for its holders, class, session and agent, their places in the page's lists.
type pageResponse struct {
	id, holders, class, session, agent int64
	// after is its time in milliseconds after its session's start, which is shorter than a date.
	after int64
	state.Tokens
	searches, cause, partial int64
}

// numbers lists its fields. Their order is part of the format.
func (r *pageResponse) numbers() [14]*int64 {
	return [...]*int64{
		&r.id, &r.holders, &r.class, &r.session, &r.agent, &r.after,
		&r.Input, &r.Output, &r.CacheRead, &r.CacheWrite5m, &r.CacheWrite1h, &r.searches, &r.cause, &r.partial,
	}
}

// encode leaves out the zeros at the end.
func (r *pageResponse) encode() []int64 {
	fields := r.numbers()
	numbers := make([]int64, len(fields))
	length := 0
	for i, n := range fields {
		numbers[i] = *n
		if *n != 0 {
			length = i + 1
		}
	}
	return numbers[:length]
}

func decodeResponse(numbers []int64) (r pageResponse) {
	fields := r.numbers()
	for i, n := range numbers[:min(len(numbers), len(fields))] {
		*fields[i] = n
	}
	return r
}

type pageReading struct {
	// Account is a place in Accounts.
	Account  int64   `json:"account"`
	Window   string  `json:"window"`
	Session  string  `json:"session,omitempty"`
	At       int64   `json:"at"`
	Used     float64 `json:"used"`
	ResetsAt int64   `json:"resets_at,omitempty"`
}
