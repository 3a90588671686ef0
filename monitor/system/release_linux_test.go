package system

import (
	"slices"
	"testing"
)

func TestOnlyUnwrittenPagesOfTheProgramAreReleased(t *testing.T) {
	const smaps = `1000-2000 r-xp 00000000 fe:00 7    /opt/my apps/pitwall
Rss:                   4 kB
Anonymous:             0 kB
2000-3000 r--p 00001000 fe:00 7    /opt/my apps/pitwall
Anonymous:             4 kB
3000-4000 rw-p 00002000 fe:00 7    /opt/my apps/pitwall
Anonymous:             0 kB
4000-5000 r--s 00000000 fe:00 8    /opt/my apps/ledger.db-shm
Anonymous:             0 kB
5000-6000 r--p 00000000 00:00 0
Anonymous:             0 kB
`
	if got := cleanMappings(smaps, "/opt/my apps/pitwall"); !slices.Equal(got, []mapping{{0x1000, 0x2000}}) {
		t.Errorf("got %x", got)
	}
}
