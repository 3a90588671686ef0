package idle

import (
	"context"
	"slices"
	"time"

	"github.com/pitwall-tray/pitwall/monitor/client"
	"github.com/pitwall-tray/pitwall/monitor/client/claude/bridge"
	"github.com/pitwall-tray/pitwall/monitor/state"
)

// checkedSpan is how far back the ledger is searched for a renewal that did not hold.
const checkedSpan = 8 * 24 * time.Hour

// check stops keeping warm for each account in which a renewal has not held, and lists those that are
// stopped. A fork asks for five minutes even where the cache lasts an hour, and only what was billed
// afterwards shows whether the server renewed the hour. The owner may not call it.
func (s *Source) check(ctx context.Context) (misses []state.WarmMiss, err error) {
	files := map[string][]client.File{}
	err = s.host.Do(func() {
		for id, found := range s.standings {
			if isLive := s.needs.Sessions.Reader(id) != nil; isLive {
				files[found.account] = append(files[found.account], s.needs.Sessions.View(id).Files...)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	s.judging.Lock()
	defer s.judging.Unlock()
	for _, account := range s.needs.Settings.Current().InUse {
		if account.Client.Traits().NoMod {
			continue
		}
		miss, err := s.checkAccount(ctx, account.Dir, files[account.Dir])
		if err != nil {
			return nil, err
		}
		if miss != nil {
			misses = append(misses, *miss)
		}
	}
	return misses, nil
}

func (s *Source) checkAccount(ctx context.Context, account string, live []client.File) (*state.WarmMiss, error) {
	trust := s.needs.Folder.Trust(account)
	if trust.Miss != nil {
		return trust.Miss, nil
	}
	since := slices.MaxFunc([]time.Time{trust.Since, s.host.Now().Add(-checkedSpan)}, time.Time.Compare)
	miss, err := s.needs.History.WarmMiss(ctx, account, since, live)
	if err != nil || miss == nil {
		return nil, err
	}
	if err := s.needs.Folder.SetTrust(account, bridge.Trust{Miss: miss, Since: trust.Since}); err != nil {
		return nil, err
	}
	s.host.Post(s.needs.Bridge.Reread)
	return miss, nil
}

func (s *Source) tryAgain(ctx context.Context, _ state.None) (string, error) {
	misses, err := s.check(ctx)
	if err != nil {
		return "", err
	}
	if len(misses) == 0 {
		return "Keeping warm has not stopped for any account.", nil
	}
	for _, miss := range misses {
		if err := s.needs.Folder.SetTrust(miss.Account, bridge.Trust{Since: s.host.Now()}); err != nil {
			return "", err
		}
	}
	_, err = s.needs.Bridge.Fresh(ctx)
	return "Pitwall will keep caches warm again, and will stop at the next renewal that does not hold.", err
}
