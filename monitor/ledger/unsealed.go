package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/pitwall-tray/pitwall/monitor/config"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// A ledger of format 1 has neither seals nor a backup. It does hold everything three times: as
// responses, and in two tables of sums. So where one of the three is damaged, the others outvote it.

// oldSums are the sums of such a ledger, and how they compare with its responses.
type oldSums struct {
	legend
	// stored is what the two tables say, and counted is what the responses that can be read add up to.
	stored, counted changes
	// sessionsWhole is set if all of the session sums could be read.
	sessionsWhole bool
	// settled is set if the responses are right as they stand.
	settled bool
	census  census
	certain bool
}

func readOldSums(old *oldFile) *oldSums {
	s := &oldSums{stored: newChanges(), counted: newChanges()}
	s.accounts, _ = accountRows(old) // One that is missing gets a made-up name.
	s.classes, _ = classRows(old)    // One that is missing may yet be in the transcripts.
	periodsErr := readSums(old, periodSums, s.stored.periods)
	sessionsErr := readSums(old, sessionSums, s.stored.sessions)
	responsesErr := eachResponse(old, "", nil, func(r row, _ []byte) { s.counted.count(&r, 1) })

	s.sessionsWhole = sessionsErr == nil
	agreed := maps.Equal(s.counted.sessions, s.stored.sessions) || maps.Equal(s.counted.periods, s.stored.periods)
	unopposed := periodsErr != nil && sessionsErr != nil
	s.settled = responsesErr == nil && (agreed || unopposed)
	s.certain = s.settled || !unopposed
	witnesses := []map[sumKey]Counts{s.counted.periods}
	if !s.settled {
		witnesses = []map[sumKey]Counts{s.stored.periods, s.stored.sessions}
	}
	for _, sums := range witnesses {
		var responses int64
		for key, c := range sums {
			responses += c.Requests
			s.census.Newest = max(s.census.Newest, key.at+periodSlot-1)
		}
		s.census.Responses = max(s.census.Responses, responses)
	}
	return s
}

// correctAccounts makes up for damage to the accounts with their index, which has each folder and id again.
func (o *oldFile) correctAccounts(accounts []account) []account {
	indexed := account{Standing: true, Client: state.ClaudeCode}
	const query = "SELECT id, dir FROM accounts INDEXED BY sqlite_autoindex_accounts_1 ORDER BY dir"
	_ = each(o, query, nil, []any{&indexed.ID, &indexed.Dir}, func() { // The index may be what is damaged.
		at := slices.IndexFunc(accounts, func(a account) bool { return a.ID == indexed.ID || a.Dir == indexed.Dir })
		if at < 0 {
			accounts = append(accounts, indexed)
		} else if config.IsDir(indexed.Dir) {
			accounts[at].Dir = indexed.Dir
		}
	})
	return accounts
}

// readSums fills in the rows of a table of sums that are not empty.
func readSums(q querier, table part, sums map[sumKey]Counts) error {
	query := "SELECT session, accounts, class, agent, at, cause, " + sumColumns + " FROM session_sums"
	if table == periodSums {
		query = "SELECT 0, accounts, class, '', at, 0, " + sumColumns + " FROM period_sums"
	}
	var key sumKey
	var c Counts
	return each(q, query, nil, c.targets(&key.session, &key.accounts, &key.class, &key.agent, &key.at, &key.cause), func() {
		if c.Requests != 0 {
			sums[key] = c
		}
	})
}

// agreesWith reports whether a response can be believed. One cannot if, with the others of its
// session and time, it adds up to something that the sums rule out.
func (s *oldSums) agreesWith(r *row) bool {
	key := r.sessionKey()
	stored, known := s.stored.sessions[key]
	sumUnreadable := !known && !s.sessionsWhole
	if s.settled || sumUnreadable {
		return true
	}
	rest := stored.less(s.counted.sessions[key])
	return rest == Counts{} || rest.possible()
}

func (c Counts) less(other Counts) Counts {
	c.add(other, -1)
	return c
}

// possible reports whether some responses could add up to this.
func (c Counts) possible() bool {
	const mostInOneSum = 1 << 20
	least := min(c.Input, c.Output, c.CacheRead, c.CacheWrite5m, c.CacheWrite1h, c.Searches)
	return c.Requests > 0 && c.Requests < mostInOneSum && least >= 0
}

// addStandIns makes up for responses that only the old sums still tell of. The stand-ins have the
// same totals, by session where that is known and otherwise by quarter of an hour.
func (r *restoration) addStandIns(ctx context.Context, sums *oldSums) {
	for _, class := range sums.classes {
		r.pending.class(class)
	}
	r.flush(ctx)
	translate := r.translator(ctx, sums.accounts)
	r.standInFor(ctx, sessionSums, sums.stored.sessions, translate)
	if !sums.sessionsWhole {
		r.standInFor(ctx, periodSums, sums.stored.periods, translate)
	}
}

func (r *restoration) standInFor(ctx context.Context, table part, stored map[sumKey]Counts, translate func(string) string) {
	// The transcripts that were just read may have given a response another account, agent or cause.
	coarse := func(key sumKey) sumKey {
		return sumKey{session: key.session, class: key.class, at: key.at - key.at%Slot.Milliseconds()}
	}
	present := map[sumKey]Counts{}
	r.err = cmp.Or(r.err, readSums(r.db, table, present))
	classes, err := classRows(r.db)
	r.err = cmp.Or(r.err, err)
	missing, origins := map[sumKey]Counts{}, map[sumKey]sumKey{}
	for key, c := range stored {
		if _, known := classes[key.class]; known { // Otherwise its responses are there as "unknown".
			bump(missing, coarse(key), c, 1)
			origins[coarse(key)] = key
		}
	}
	for key, c := range present {
		bump(missing, coarse(key), c, -1)
	}
	for key, c := range missing {
		if !c.possible() {
			continue
		}
		origin := origins[key]
		standIn := row{accounts: translate(origin.accounts), session: key.session, agent: origin.agent, at: origin.at, class: key.class, rank: claimPlain}
		standIn.Tokens, standIn.searches = c.Tokens, c.Searches
		for n := range c.Requests {
			standIn.id = mix(hash("stand-in"), key.session, key.class, key.at, n)
			r.add(standIn)
			standIn.Tokens, standIn.searches = state.Tokens{}, 0 // The first has them all.
		}
	}
	r.settleClasses(ctx)
}
