package ledger

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/price"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A row is one response.
type row struct {
	id int64
	// former is the id that format 1 gave a response with no request id, and otherwise 0. It is not stored.
	former   int64
	accounts string
	session  int64
	agent    string
	at       int64
	class    int64
	cause    int64
	state.Tokens
	searches int64
	// partial is 1 while the output count is not final.
	partial int64
	rank    int64
	born    int64
}

// numbers lists the fields that are packed as varints. Its order is part of the format.
func (r *row) numbers() [13]*int64 {
	return [...]*int64{
		&r.session, &r.at, &r.class, &r.cause, &r.Input, &r.Output, &r.CacheRead, &r.CacheWrite5m, &r.CacheWrite1h,
		&r.searches, &r.partial, &r.rank, &r.born,
	}
}

// usualPackedSize is room enough for nearly every packed row.
const usualPackedSize = 96

// pack gives all but the id as one value. A column for each field makes a first index a sixth slower.
func (r *row) pack() []byte {
	packed := make([]byte, 0, usualPackedSize)
	for _, n := range r.numbers() {
		packed = binary.AppendVarint(packed, *n)
	}
	return append(append(append(packed, r.accounts...), 0), r.agent...)
}

// unpack undoes pack.
func (r *row) unpack(packed []byte) error {
	for _, n := range r.numbers() {
		var size int
		if *n, size = binary.Varint(packed); size <= 0 {
			return errDamaged
		}
		packed = packed[size:]
	}
	var whole bool
	if r.accounts, r.agent, whole = strings.Cut(string(packed), "\x00"); !whole {
		return errDamaged
	}
	return nil
}

// sealOfResponse is short, since there is one for every response.
func sealOfResponse(id int64, packed []byte) int64 {
	return int64(int32(mix(int64(xxhash.Sum64(packed)), id)))
}

// causes gives the meaning of a row's cause. Its order is part of the format.
var causes = []state.Cause{"", state.CausePause, state.CauseModel, state.CauseCompaction, state.CauseUnknown}

// The standing of a file's claim to a response or a project, strongest first. A rank is one of
// these plus a time, so that the oldest file wins among equals.
const (
	// claimSent is a response whose request the file records, or a session's own first folder.
	claimSent int64 = iota << 48
	// claimNamed is a copy that names the session it came from.
	claimNamed
	claimPlain
	// claimAside is added for a sidechain, which may replay its parent's responses.
	claimAside int64 = 1 << 52
	// claimAdopted is added for a response that takes over a row of format 1. That row may have
	// blended several responses, so the new counts replace its own.
	claimAdopted int64 = -1 << 56
	// claimCopied is the rank of what only other machines have told of. Such a response lists first an
	// account of the machine that first sent it, and has in born how often that has changed it since.
	claimCopied int64 = 1 << 60
)

func (r *row) isCopied() bool { return r.rank >= claimCopied }

// merge combines two copies of a response. Neither their order nor repeating one changes the result.
func (r row) merge(other row) row {
	if r.isCopied() || other.isCopied() {
		return r.mergeCopied(other)
	}
	owner, counts := r, r
	if cmp.Or(cmp.Compare(other.rank, r.rank), cmp.Compare(other.born, r.born), cmp.Compare(other.session, r.session),
		cmp.Compare(other.agent, r.agent), cmp.Compare(other.cause, r.cause)) < 0 {
		owner = other
	}
	otherIsBetter := cmp.Or(
		cmp.Compare(r.rank&claimAdopted, other.rank&claimAdopted), cmp.Compare(r.rank&claimAside, other.rank&claimAside),
		cmp.Compare(other.Total(), r.Total()), cmp.Compare(other.searches, r.searches), cmp.Compare(r.partial, other.partial),
	) > 0
	if otherIsBetter {
		counts = other
	}
	counts.session = owner.session
	counts.agent = owner.agent
	counts.cause = owner.cause
	counts.rank = owner.rank
	counts.born = owner.born
	counts.at = min(r.at, other.at)
	counts.accounts = union(r.accounts, other.accounts)
	return counts
}

// mergeCopied blends nothing, so that no other machine has a say in what this one has read for itself.
func (r row) mergeCopied(other row) row {
	all := union(r.accounts, other.accounts)
	if cmp.Or(cmp.Compare(other.rank, r.rank), cmp.Compare(r.born, other.born), cmp.Compare(r.Total(), other.Total())) < 0 {
		r = other
	}
	if r.isCopied() {
		all = ledBy(firstOf(r.accounts), all)
	}
	r.accounts = all
	return r
}

func firstOf(accounts string) string {
	first, _, _ := strings.Cut(accounts, " ")
	return first
}

// ledBy orders a list of accounts, with that one in front.
func ledBy(first, accounts string) string {
	rest := slices.DeleteFunc(strings.Fields(accounts), func(id string) bool { return id == first })
	slices.Sort(rest)
	return strings.Join(slices.Insert(rest, 0, first), " ")
}

func union(a, b string) string {
	if a == b {
		return a
	}
	ids := strings.Fields(a + " " + b)
	slices.Sort(ids)
	return strings.Join(slices.Compact(ids), " ")
}

func hash(text string) int64 { return int64(xxhash.Sum64String(text)) }

func classID(c price.Class) int64 {
	return hash(c.Model + "\x00" + c.Region + "\x00" + strconv.FormatBool(c.Fast) + strconv.FormatInt(c.Band, 10))
}

// gatewayKey is the same for every line and every copy of a response that has no request id. A
// gateway may reuse message ids, or give none, so other responses can have it too.
func gatewayKey(record *client.Record) int64 {
	r := record.Response
	name := []byte(cmp.Or(r.ID, r.RequestID))
	if len(name) == 0 {
		name = strconv.AppendInt(name, record.At.UnixMilli(), 10)
	}
	for _, n := range []int64{r.Tokens.Input, r.Tokens.CacheRead, r.Tokens.Written()} {
		name = strconv.AppendInt(append(name, 0), n, 10)
	}
	return int64(xxhash.Sum64(name))
}
