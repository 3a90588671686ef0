package ledger

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/lazy"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/redact"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// The bounds on what another machine says. No honest one comes near them.
const (
	maxText     = 400
	maxName     = 100
	maxPosition = 200
	maxAccounts = 100
	maxTokens   = 1 << 32
	maxSearches = 1 << 16
	maxBand     = maxTokens / price.BandTokens
	maxPercent  = 1000
	// furthestReset is how long after a reading its window can reset.
	furthestReset = 60 * plan.Longest
	// earliest is the start of 2020.
	earliest = 1_577_836_800_000
)

var clientName = lazy.Regexp(`^[a-z][a-z0-9-]{0,19}$`)

var errBadPage = errors.New("its history cannot be understood")

// A parcel is a page that has been checked, and put in this machine's terms and on its clock.
type parcel struct {
	machine, from, next string
	accounts            []account
	// holders, classes and sessions are in the page's order.
	holders   [][]int64
	classes   []price.Class
	sessions  []sessionRow
	agents    []string
	responses []parcelResponse
	readings  []state.Reading
}

type parcelResponse struct {
	pageResponse
	at int64
}

// A farClock turns another machine's times into ours.
type farClock struct {
	ahead time.Duration
	now   time.Time
}

// ours is never in the future, where it would stand for the latest of everything.
func (c farClock) ours(at int64) int64 {
	const farOff = 1 << 50 // Within it, nothing overflows.
	return within(within(at, -farOff, farOff)-c.ahead.Milliseconds(), earliest, max(c.now.UnixMilli(), earliest))
}

func within(n, least, most int64) int64 { return min(max(n, least), most) }

func isPlace[T any](place int64, list []T) bool { return place >= 0 && place < int64(len(list)) }

// unpackPage refuses a page that does not hang together. A figure that is merely out of bounds is
// brought within them, since one odd line in a transcript must not stop the copying for good.
func unpackPage(machine string, sent state.HistoryPage, clock farClock) (*parcel, error) {
	if machine == "" || machine == state.LocalMachine || machineOf(state.OnMachine(machine, "/")) != machine {
		return nil, fmt.Errorf("%q cannot be the name of another machine", machine)
	}
	if len(sent.Entries) > maxPageBytes || len(sent.Next) > maxPosition || sent.Next != redact.Plain(sent.Next) {
		return nil, errBadPage
	}
	var p page
	err := json.Unmarshal(sent.Entries, &p)
	if p.Format > pageFormat {
		return nil, errors.New("its history is in a newer format; upgrade Pitwall on this machine")
	}
	longest := max(len(p.Holders), len(p.Classes), len(p.Sessions), len(p.Agents), len(p.Readings))
	if err != nil || p.Format != pageFormat || longest > pageItems || len(p.Accounts) > maxAccounts {
		return nil, errBadPage
	}
	in := &parcel{machine: machine, from: p.From, next: sent.Next, holders: p.Holders}
	in.takeNames(&p, clock)
	if !in.takeAccounts(&p) || !in.takeResponses(&p, clock) || !in.takeReadings(&p, clock) {
		return nil, errBadPage
	}
	return in, nil
}

func (in *parcel) takeAccounts(p *page) (sound bool) {
	for _, a := range p.Accounts {
		if !clientName().MatchString(string(a.Client)) {
			return false
		}
		dir := cmp.Or(redact.Line(a.Dir, maxText), unknown)
		in.accounts = append(in.accounts, account{Dir: state.OnMachine(in.machine, dir), Client: a.Client, Standing: true})
	}
	for _, places := range p.Holders {
		isStray := func(place int64) bool { return !isPlace(place, p.Accounts) }
		if len(places) == 0 || len(places) > len(p.Accounts) || slices.ContainsFunc(places, isStray) {
			return false
		}
	}
	return true
}

func (in *parcel) takeNames(p *page, clock farClock) {
	for _, c := range p.Classes {
		in.classes = append(in.classes, price.Class{
			Model: redact.Line(c.Model, maxName), Fast: c.Fast, Region: redact.Line(c.Region, maxName), Band: within(c.Band, 0, maxBand),
		})
	}
	roots := map[string]string{}
	for _, s := range p.Sessions {
		if _, known := roots[s.Project]; !known {
			roots[s.Project] = state.OnMachine(in.machine, redact.Line(s.Project, maxText))
		}
		in.sessions = append(in.sessions, sessionRow{name: redact.Line(s.Name, maxName), project: roots[s.Project], rank: claimCopied + clock.ours(s.StartedAt)})
	}
	for _, agent := range p.Agents {
		in.agents = append(in.agents, redact.Line(agent, maxName))
	}
}

func (in *parcel) takeResponses(p *page, clock farClock) (sound bool) {
	for rest := p.Responses; len(rest) > 0; {
		var r pageResponse
		if rest, sound = r.cutFrom(rest); !sound || len(in.responses) == pageItems {
			return false
		}
		if !isPlace(r.holders, p.Holders) || !isPlace(r.class, p.Classes) || !isPlace(r.session, p.Sessions) || !isPlace(r.agent, p.Agents) {
			return false
		}
		for _, n := range []*int64{&r.Input, &r.Output, &r.CacheRead, &r.CacheWrite5m, &r.CacheWrite1h} {
			*n = within(*n, 0, maxTokens)
		}
		r.searches = within(r.searches, 0, maxSearches)
		r.partial = within(r.partial, 0, 1)
		r.cause = r.cause&(markLate|markWarm|markIdleCompaction) | min(r.cause&causeBits, int64(len(causes)-1))
		in.responses = append(in.responses, parcelResponse{r, clock.ours(p.Sessions[r.session].StartedAt + r.after)})
	}
	return true
}

// takeReadings leaves a reset time as it is, since that is by the API's clock.
func (in *parcel) takeReadings(p *page, clock farClock) (sound bool) {
	for _, r := range p.Readings {
		if !isPlace(r.Account, p.Accounts) {
			return false
		}
		row := readingRow{
			At: clock.ours(r.At), Account: in.accounts[r.Account].Dir, Window: redact.Line(r.Window, maxName),
			Session: redact.Line(r.Session, maxName), Used: min(r.Used, maxPercent), ResetsAt: r.ResetsAt,
		}
		resetIsPossible := r.ResetsAt == 0 || r.ResetsAt == within(r.ResetsAt, earliest, row.At+furthestReset.Milliseconds())
		isMisdated := r.At > clock.now.Add(clock.ahead+skewJitter).UnixMilli() // It would hide every true one.
		if resetIsPossible && !isMisdated && r.Used >= 0 && row.Window != "" {
			in.readings = append(in.readings, row.reading())
		}
	}
	return true
}
