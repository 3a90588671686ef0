package monitor

import (
	"context"
	"errors"
	"fmt"

	"github.com/pitwall-tray/pitwall/monitor/bridge"
	"github.com/pitwall-tray/pitwall/monitor/ledger"
	"github.com/pitwall-tray/pitwall/monitor/state"
	"github.com/pitwall-tray/pitwall/monitor/words"
)

func (m *Monitor) historyFolders(ctx context.Context, _ state.None) ([]state.HistoryFolder, error) {
	if _, err := m.history.catchUp(ctx); err != nil {
		return nil, err
	}
	return m.history.ledger.Folders(ctx, m.scope())
}

func (m *Monitor) forget(ctx context.Context, dir string) (none state.None, err error) {
	defer m.post(m.tidy.burst)
	// Side requests that still wait in the mod's folder would bring the history back.
	const leaveRecent = false
	err = m.bridge.folder.Spent(ctx, leaveRecent, func(ctx context.Context, _ []bridge.Spend) error { return m.bridge.collectSide(ctx) })
	if err != nil {
		return none, err
	}
	err = m.history.ledger.Forget(ctx, m.scope(), dir)
	if errors.Is(err, ledger.ErrNoHistory) {
		return none, fmt.Errorf("%s has no history", words.Path(dir))
	}
	if err != nil {
		return none, err
	}
	// A folder that is still watched is read again before anything shows a total without it.
	_, err = m.history.catchUp(ctx)
	m.post(m.history.changed)
	return none, err
}
