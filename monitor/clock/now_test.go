//go:build unix

package clock

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
)

// zoneRules is a zone file that has one offset for all time.
func zoneRules(offset int32) []byte {
	rules := append([]byte("TZif"), make([]byte, 16)...)
	for _, count := range []uint32{0, 0, 0, 0, 1, 4} { // One type of local time, and four bytes of names.
		rules = binary.BigEndian.AppendUint32(rules, count)
	}
	rules = binary.BigEndian.AppendUint32(rules, uint32(offset))
	return append(rules, 0, 0, 'A', 'B', 'C', 0)
}

func TestNowFollowsAChangeOfTimeZoneAtOnce(t *testing.T) {
	Now()
	before := zone.location
	t.Cleanup(func() { zone.location, zone.mark = before, zoneMark() })
	dir := t.TempDir()
	link := filepath.Join(dir, "localtime")
	t.Setenv("TZ", ":"+link)
	for name, want := range map[string]int32{"east": 14 * 3600, "west": -11 * 3600} {
		_ = os.Remove(link)
		if err := os.WriteFile(filepath.Join(dir, name), zoneRules(want), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(name, link); err != nil {
			t.Fatal(err)
		}
		if _, got := Now().Zone(); got != int(want) {
			t.Errorf("in the %s the offset is %d, want %d", name, got, want)
		}
	}
}
