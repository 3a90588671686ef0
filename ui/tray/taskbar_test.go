package tray

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheIconIsOfferedUntilTheTaskbarTakesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		login := time.Now()
		seconds := func() int { return int(time.Since(login).Seconds()) }
		var offers []int
		taken := awaitTaskbar(t.Context(), func() bool { return seconds() >= 30 }, func() bool {
			offers = append(offers, seconds())
			return seconds() >= 35
		})
		if want := []int{30, 31, 33, 37}; !taken || !slices.Equal(offers, want) {
			t.Errorf("got offers at %v s and taken %t, want them at %v s and the last taken", offers, taken, want)
		}
	})
}

func TestQuitEndsTheWaitForTheTaskbar(t *testing.T) {
	for _, exists := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			ctx, quit := context.WithTimeout(t.Context(), time.Hour)
			defer quit()
			start := time.Now()
			taken := awaitTaskbar(ctx, func() bool { return exists }, func() bool { return false })
			if waited := time.Since(start); taken || waited != time.Hour {
				t.Errorf("with a taskbar %t: got taken %t after %v, want an end at the quit, after an hour", exists, taken, waited)
			}
		})
	}
}
