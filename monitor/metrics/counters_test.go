package metrics

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

var noon = time.Date(2027, 1, 2, 12, 30, 0, 0, time.UTC)

// A response is a million input tokens in the rig's ledger.
type response struct {
	at                     time.Time
	folder, project, model string
	machine                string
	cause                  state.Cause
}

// A rig is a ledger, a price list and a clock. Its counters are saved and loaded around each reading.
type rig struct {
	responses []response
	usd       map[string]float64
	now       time.Time
	saved     []byte
}

// newRig has used $1 in shop, and has been read once since.
func newRig() *rig {
	r := &rig{now: noon, usd: map[string]float64{"big": 1}}
	r.use("shop")
	r.read()
	return r
}

func (r *rig) use(project string) *response {
	r.responses = append(r.responses, response{at: r.now, folder: "/src/" + project, project: project, model: "big"})
	return &r.responses[len(r.responses)-1]
}

func (r *rig) hours(since time.Time) (sums []ledger.HourSum) {
	counts := map[response]int64{}
	for _, one := range r.responses {
		one.at = one.at.Truncate(time.Hour)
		if !one.at.Before(since) {
			counts[one]++
		}
	}
	for one, n := range counts {
		sums = append(sums, ledger.HourSum{ProjectName: one.project, Sum: ledger.Sum{
			Counts: ledger.Counts{Requests: n, Tokens: state.Tokens{Input: n * 1e6, CacheWrite1h: n * 10}},
			Class:  price.Class{Model: one.model}, At: one.at, Project: one.folder, Cause: one.cause,
			Accounts: "of " + one.machine, Machine: one.machine, Client: state.ClaudeCode,
		}})
	}
	return sums
}

func (r *rig) read() sheet {
	rates := map[string]price.Rates{}
	for model, usd := range r.usd {
		rates[model] = price.Rates{Input: &usd, Output: new(0.0)}
	}
	c := parseCounters(r.saved)
	c.advance(r.hours(c.Meter.since(r.now)), price.NewList(rates, nil), "/home/ada", r.now)
	r.saved, _ = json.Marshal(c)
	all := sheet{}
	c.writeTo(all)
	return all
}

// settled reads, and then again when new counters show their values.
func (r *rig) settled() sheet {
	r.read()
	r.now = r.now.Add(shownAsZero)
	return r.read()
}

// sum adds up the samples that have the label, which is written as project=shop.
func (s sheet) sum(metric name, label string) (total float64) {
	for key, sample := range s[metric] {
		if strings.Contains(key, label) {
			total += sample.Value
		}
	}
	return total
}

func (s sheet) want(t *testing.T, metric name, label string, want float64) {
	t.Helper()
	if got := s.sum(metric, label); math.Abs(got-want) > 0.001 {
		t.Errorf("%s{%s}: got %v, want %v", metric, label, got, want)
	}
}

func TestOnlyNewUseCounts(t *testing.T) {
	for what, change := range map[string]func(*rig){
		"nothing":                  func(*rig) {},
		"a price is lowered":       func(r *rig) { r.usd["big"] = 0.1 },
		"a price is raised":        func(r *rig) { r.usd["big"] = 9 },
		"the folder is forgotten":  func(r *rig) { r.responses = nil },
		"the project is regrouped": func(r *rig) { r.responses[1].project = "mono" },
		"a response is another session's": func(r *rig) {
			r.responses[1].folder = "/src/blog"
			r.responses[1].project = "blog"
		},
		"a response is another machine's": func(r *rig) { r.responses[1].machine = "box" },
		"the folder is forgotten and read again": func(r *rig) {
			kept := r.responses
			r.responses = nil
			r.read()
			r.responses = kept
		},
		"a new machine sends its history in pages": func(r *rig) {
			for hours := range 3 {
				old := r.use("api")
				old.machine = "box"
				old.at = r.now.Add(-time.Duration(50-20*hours) * time.Hour)
				r.read()
			}
		},
		"old transcripts are restored": func(r *rig) { r.use("shop").at = noon.Add(-48 * time.Hour) },
		"the clock is weeks ahead for a while": func(r *rig) {
			r.now = r.now.AddDate(0, 0, 20)
			r.read()
			r.now = r.now.AddDate(0, 0, -20)
		},
	} {
		t.Run(what, func(t *testing.T) {
			r := newRig()
			r.use("shop")
			r.read().want(t, costTotal, "", 1)
			change(r)
			after := r.settled()
			after.want(t, costTotal, "project=shop", 1)
			after.want(t, costTotal, "", 1)
			after.want(t, tokensTotal, "type=input", 1e6)

			r.now = r.now.Add(time.Hour)
			r.use("shop")
			r.settled().want(t, costTotal, "", 1+r.usd["big"])
		})
	}
}

func TestUseThatArrivesLateCounts(t *testing.T) {
	r := newRig()
	r.use("api").machine = "box"
	r.read()
	r.now = r.now.Add(72 * time.Hour)
	r.read()
	late := r.use("api")
	late.machine = "box"
	late.at = noon.Add(5 * time.Hour)
	r.read().want(t, requestsTotal, "machine=box", 2)
}

func TestUseWhileNobodyReadsCounts(t *testing.T) {
	r := newRig()
	r.use("shop")
	r.now = r.now.AddDate(0, 2, 0)
	r.read().want(t, requestsTotal, "", 1)
}

func TestANewSeriesIsFirstSeenAtZero(t *testing.T) {
	r := newRig()
	r.use("blog").cause = state.CausePause
	first := r.read()
	if got := len(first[requestsTotal]); got != 2 {
		t.Errorf("got %d series, want those of shop and blog", got)
	}
	first.want(t, requestsTotal, "project=blog", 0)
	later := r.settled()
	later.want(t, requestsTotal, "project=blog", 1)
	later.want(t, rewritesTotal, "cause=pause", 1)
	later.want(t, rewriteTokensTotal, "", 10)
}

func TestAModelWithNoPriceHasNoCostUntilItIsUsedWithOne(t *testing.T) {
	r := newRig()
	r.use("shop").model = "odd"
	if got := len(r.settled()[costTotal]); got != 1 {
		t.Errorf("got %d series of cost, want only the priced model's", got)
	}
	r.usd["odd"] = 5
	r.use("shop").model = "odd"
	r.settled().want(t, costTotal, "model=odd", 5)
}

func TestProjectsAreBoundedAndKeepTheirLabels(t *testing.T) {
	r := newRig()
	for i := range 2 * mostValues {
		r.use(fmt.Sprint("p", i))
	}
	r.use("shop")
	all := r.settled()
	if got := len(all[requestsTotal]); got != mostValues+1 {
		t.Errorf("got %d series, want %d", got, mostValues+1)
	}
	all.want(t, requestsTotal, "project=shop", 1)
	all.want(t, requestsTotal, "project="+others, mostValues+1)

	r.now = r.now.Add(retireAfter + 24*time.Hour)
	r.settled()
	r.use("fresh")
	r.settled().want(t, requestsTotal, "project=fresh", 1)
}

func TestLostCountersStartAgainFromZero(t *testing.T) {
	for _, left := range []string{"", "{", "{}", `{"meter":{"marks":{"a":null},"counts_from":{}}}`, `{"meter":{"marks":{},"counts_from":{}},"series":{"a":null}}`} {
		r := newRig()
		r.use("shop")
		r.read()
		r.saved = []byte(left)
		r.settled().want(t, requestsTotal, "", 0)
		r.use("shop")
		r.read().want(t, requestsTotal, "", 1)
	}
}

// Whatever is moved or repriced between readings, no series falls, and they add up to what was used.
func TestCountersNeverFall(t *testing.T) {
	projects := rapid.SampledFrom([]string{"shop", "blog", "api"})
	rapid.Check(t, func(t *rapid.T) {
		r := newRig()
		last := r.read()
		var used float64
		pick := func(t *rapid.T) *response {
			return &r.responses[rapid.IntRange(0, len(r.responses)-1).Draw(t, "which")]
		}
		t.Repeat(map[string]func(*rapid.T){
			"use": func(t *rapid.T) {
				r.use(projects.Draw(t, "project"))
				used++
			},
			"move": func(t *rapid.T) {
				moved := pick(t)
				moved.project = projects.Draw(t, "project")
				moved.folder = "/src/" + moved.project
			},
			"reprice": func(t *rapid.T) { r.usd["big"] = rapid.Float64Range(0.1, 9).Draw(t, "usd") },
			"wait": func(t *rapid.T) {
				r.now = r.now.Add(time.Duration(rapid.IntRange(1, 600).Draw(t, "minutes")) * time.Minute)
			},
			"read": func(t *rapid.T) {
				latest := r.read()
				for metric, samples := range last {
					for key, before := range samples {
						if got := latest[metric][key].Value; got < before.Value {
							t.Fatalf("%s{%s}: got %v, want at least %v", metric, key, got, before.Value)
						}
					}
				}
				last = latest
			},
		})
		if got := r.settled().sum(requestsTotal, ""); got != used {
			t.Fatalf("got %v requests, want %v", got, used)
		}
	})
}
