package ledger

import (
	"encoding/binary"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// pageFormat is raised only for a change that an older reader would misread.
	pageFormat = 1
	// maxPageBytes bounds a page's entries, and leaves room in a megabyte for what surrounds them.
	maxPageBytes = 990_000
	// pageItems is the most responses, and the most readings, in one page.
	pageItems = 22_000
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
	// Responses has for each its id in 8 bytes, how many numbers follow in one, and those as unsigned
	// varints. As JSON's own numbers they would take twice the room.
	Responses []byte        `json:"responses"`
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

// numbers lists all but its id, with those that are usually zero last. Their order is part of the format.
func (r *pageResponse) numbers() [13]*int64 {
	return [...]*int64{
		&r.session, &r.after, &r.class, &r.Input, &r.Output, &r.CacheRead, &r.CacheWrite1h, &r.CacheWrite5m,
		&r.agent, &r.holders, &r.partial, &r.cause, &r.searches,
	}
}

// appendTo leaves out the zeros at the end.
func (r *pageResponse) appendTo(packed []byte) []byte {
	numbers := r.numbers()
	count := len(numbers)
	for count > 0 && *numbers[count-1] == 0 {
		count--
	}
	packed = append(binary.LittleEndian.AppendUint64(packed, uint64(r.id)), byte(count))
	for _, n := range numbers[:count] {
		packed = binary.AppendUvarint(packed, uint64(*n))
	}
	return packed
}

// cutFrom undoes appendTo, and gives what follows.
func (r *pageResponse) cutFrom(packed []byte) (rest []byte, whole bool) {
	if len(packed) <= idSize {
		return nil, false
	}
	r.id = int64(binary.LittleEndian.Uint64(packed))
	numbers := r.numbers()
	rest = packed[idSize+1:]
	for i := range int(packed[idSize]) {
		n, size := binary.Uvarint(rest)
		if size <= 0 {
			return nil, false
		}
		if i < len(numbers) {
			*numbers[i] = int64(n)
		}
		rest = rest[size:]
	}
	return rest, true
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
