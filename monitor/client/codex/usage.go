package codex

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/plan"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

const (
	// mostTokens is far more than any thread has, and keeps sums from overflowing.
	mostTokens = 1 << 40
	// mostWindows bounds those that are remembered.
	mostWindows = 8
	// repeatEvery is how often the ledger is given a reading that has not changed.
	repeatEvery = 10 * time.Minute
)

func count(number gjson.Result) int64 { return min(max(number.Int(), 0), mostTokens) }

// valueOf gives the value after the first place where a key ends like that. It is several times quicker
// than a walk of the object, and is only for lines that hold no free text.
func valueOf(object, key string) gjson.Result {
	_, rest, _ := strings.Cut(object, key)
	return gjson.Parse(rest)
}

// parseTokens takes the cached tokens out of the input, which includes them as the output does the reasoning.
func parseTokens(usage gjson.Result) (tokens state.Tokens) {
	var input int64
	usage.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "input_tokens":
			input = count(value)
		case "cached_input_tokens":
			tokens.CacheRead = count(value)
		case "cache_write_input_tokens":
			tokens.CacheWrite5m = count(value)
		case "output_tokens":
			tokens.Output = count(value)
		}
		return true
	})
	tokens.CacheRead = min(tokens.CacheRead, input)
	tokens.CacheWrite5m = min(tokens.CacheWrite5m, input-tokens.CacheRead)
	tokens.Input = input - tokens.CacheRead - tokens.CacheWrite5m
	return tokens
}

// model names the tier too where that has a price of its own, so that an unknown one has none.
func (d *decoder) model() string {
	switch d.memo.Tier {
	case "", "default", "auto", "priority", "fast":
		return d.memo.Model
	default:
		return d.memo.Model + ":" + d.memo.Tier
	}
}

func (d *decoder) bill(id string, tokens state.Tokens) {
	r := d.reply(client.StopToContinue)
	r.Response.ID = id
	r.Response.RequestID = id
	r.Response.Tokens = tokens
	r.Response.Fast = d.memo.Tier == "priority" || d.memo.Tier == "fast"
	d.emit(r)
}

// usageRecord takes the record of one response. Its running total is part of the key, since a gateway
// may give every response the same id.
func (d *decoder) usageRecord(payload string) {
	d.memo.Recorded = true
	if model := valueOf(payload, `model":`); model.Str != d.memo.Model {
		d.memo.Model = cmp.Or(name(model), d.memo.Model)
	}
	usage := valueOf(payload, `"usage":`)
	total := valueOf(valueOf(payload, `thread_token_usage":`).Raw, `total_tokens":`)
	d.bill(valueOf(payload, `response_id":`).Str+"/"+valueOf(payload, `"turn_id":`).Str+"/"+total.Raw, parseTokens(usage))
}

// tokenCount takes the running totals and the limits. Codex writes the totals again on an interrupt
// and copies them to forks, so where they are all there is, each counts once in a family of threads.
func (d *decoder) tokenCount(payload string) {
	lastUsage := valueOf(payload, `last_token_usage":`)
	totalUsage := valueOf(payload, `total_token_usage":`)
	var last, total state.Tokens
	if d.memo.Recorded { // These only have to tell a response from a repeat.
		last.Input = count(valueOf(lastUsage.Raw, `"input_tokens":`))
		total.Input = count(valueOf(totalUsage.Raw, `"input_tokens":`))
	} else {
		last, total = parseTokens(lastUsage), parseTokens(totalUsage)
	}
	key := keyOf(last, total)
	isResponse := last.Prompt() > 0 && key != d.memo.Counted
	if last.Prompt() > 0 {
		d.memo.Counted = key
		d.memo.Estimate = 0
	} else {
		d.memo.Estimate = count(lastUsage.Get("total_tokens"))
	}
	if isResponse && !d.memo.Recorded {
		d.bill(d.memo.Family+"/"+strconv.FormatUint(key, 16), last)
	}
	if d.isCopy() {
		return
	}
	if readings := d.readings(valueOf(payload, `rate_limits":`), isResponse); len(readings) > 0 {
		d.emit(client.Record{Readings: readings})
	}
}

func keyOf(all ...state.Tokens) uint64 {
	text := make([]byte, 0, 128)
	for _, t := range all {
		for _, n := range [...]int64{t.Input, t.CacheRead, t.CacheWrite5m, t.Output} {
			text = append(strconv.AppendInt(text, n, 10), ' ')
		}
	}
	return xxhash.Sum64(text)
}

// A window is the last reading of one limit that was passed on. Its times are in milliseconds.
type window struct {
	Name     state.PlanWindow `json:"n"`
	Used     float64          `json:"u"`
	ResetsAt int64            `json:"r,omitempty"`
	At       int64            `json:"a"`
}

func (w window) reading(session string) state.Reading {
	reading := state.Reading{Session: session, Window: w.Name, UsedPercent: w.Used, At: time.UnixMilli(w.At)}
	if w.ResetsAt > 0 {
		reading.ResetsAt = time.UnixMilli(w.ResetsAt)
	}
	return reading
}

// readings gives the limits that are news. Without a response behind them, the same figures are no newer.
func (d *decoder) readings(limits gjson.Result, isResponse bool) (news []state.Reading) {
	if limits.Raw != d.limitsText { // Most responses report the same as the last.
		d.limitsText = strings.Clone(limits.Raw)
		d.limits = parseSlots(limits)
	}
	for _, slot := range d.limits {
		now := slot.window
		now.At = d.at.UnixMilli()
		if slot.resetsIn > 0 {
			now.ResetsAt = now.At + slot.resetsIn
		}
		at := slices.IndexFunc(d.memo.Windows, func(w window) bool { return w.Name == now.Name })
		switch {
		case d.at.IsZero():
			continue
		case at < 0:
			d.memo.Windows = append(d.memo.Windows[max(len(d.memo.Windows)+1-mostWindows, 0):], now)
		default:
			before := d.memo.Windows[at]
			isSame := now.Used == before.Used && plan.SameReset(time.UnixMilli(now.ResetsAt), time.UnixMilli(before.ResetsAt))
			isDue := d.purpose == folding || now.At-before.At >= repeatEvery.Milliseconds()
			if isSame && (!isResponse || !isDue) {
				continue
			}
			d.memo.Windows[at] = now
		}
		news = append(news, now.reading(d.memo.Session))
	}
	return news
}

// A slot is a window as a line gives it. Old versions give its reset as the milliseconds until then.
type slot struct {
	window
	resetsIn int64
}

// parseSlots names each window by its length, since some plans have the week first. A limit other than
// the plan's own, such as "codex_spark", adds its name.
func parseSlots(limits gjson.Result) (slots []slot) {
	const mostPercent, longest = 1000, 366 * 24 * 60
	scope := strings.Trim(strings.TrimPrefix(limits.Get("limit_id").Str, "codex"), "_-")
	for _, key := range [...]string{"primary", "secondary"} {
		fields := limits.Get(key)
		used, minutes := fields.Get("used_percent"), fields.Get("window_minutes").Int()
		isSane := used.Num >= 0 && used.Num <= mostPercent && minutes > 0 && minutes <= longest
		if used.Type != gjson.Number || !isSane {
			continue
		}
		w := window{Name: plan.Named(time.Duration(minutes) * time.Minute), Used: used.Num, ResetsAt: count(fields.Get("resets_at")) * 1000}
		if scope != "" {
			w.Name = state.PlanWindow(fmt.Sprintf("%s_%.40s", w.Name, scope))
		}
		slots = append(slots, slot{window: w, resetsIn: count(fields.Get("resets_in_seconds")) * 1000})
	}
	return slots
}
