package actions

import (
	"testing"

	"github.com/pitwall-tray/pitwall/monitor/price"
)

func TestAFamilyNamesItsNewestModel(t *testing.T) {
	prices := price.NewList(map[string]price.Rates{
		"claude-opus-90":  {Input: new(1.0), Output: new(1.0)},
		"claude-opus-4-6": {Input: new(5.0), Output: new(25.0), Offered: true},
	}, nil)
	for name, want := range map[string]string{"Opus": "claude-opus-90", "opus 4.6": "claude-opus-4-6", "claude-opus-5-5": "claude-opus-5-5"} {
		if got, err := modelNamed(prices, name); got != want {
			t.Errorf("%s: got %q and the error %v, want %q", name, got, err, want)
		}
	}
}
