//go:build !windows && !darwin

package window

import (
	"testing"

	"github.com/godbus/dbus/v5"
)

func TestThePortalsAnswerIsReadAsAPath(t *testing.T) {
	for _, c := range []struct {
		status uint32
		uris   []string
		want   string
		fails  bool
	}{
		{uris: []string{"file:///home/me/c++%20%C3%A9%2541"}, want: "/home/me/c++ é%41"},
		{status: 1},
		{status: 2, uris: []string{"file:///home/me"}},
		{uris: []string{"sftp://example.com/home/me"}, fails: true},
	} {
		results := map[string]dbus.Variant{}
		if c.uris != nil {
			results["uris"] = dbus.MakeVariant(c.uris)
		}
		got, err := chosenPath(&dbus.Signal{Body: []any{c.status, results}})
		if got != c.want || (err != nil) != c.fails {
			t.Errorf("%d, %q: got %q and %v, want %q and failure %t", c.status, c.uris, got, err, c.want, c.fails)
		}
	}
}
