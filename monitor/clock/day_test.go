package clock

import (
	"testing"
	"time"
)

func TestADayBeginsAtItsFirstInstantWhereTheClocksSkipMidnight(t *testing.T) {
	santiago, err := time.LoadLocation("America/Santiago")
	if err != nil {
		t.Fatal(err)
	}
	const want = "2026-09-06 01:00:00"
	if got := Midnight(time.Date(2026, 9, 5, 9, 0, 0, 0, santiago), 1).Format(time.DateTime); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
