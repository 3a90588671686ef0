package window

import (
	"context"
	"slices"
	"testing"
	"time"
	_ "time/tzdata"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

func TestUsageSaysWhereTheWindowWent(t *testing.T) {
	r := furnished(t, state.TabUsage)
	r.press("shop · cart tax fix")
	r.sees("Estimate", "shop · cart tax fix $9.00 30%", "Map module 1 $2.25 7.5%", "Cold rewrite $0.75 2.5%", "another machine 24%")
	r.shoot("usage")
	r.press("Week")
	r.sees("another machine 3%")
}

func TestSharesKeepTheirOrderUnderThePointer(t *testing.T) {
	r, snap, reports := furnished(t, state.TabUsage), sampleSnapshot(), sampleWindows()
	shopFirst := func() bool { return r.find("shop · cart tax fix").Y < r.find("api · rate limits").Y }
	r.hover("api · rate limits")
	slices.Reverse(reports[0].Shares)
	reply(r, state.PlanWindows, reports)
	snap.Today.CostUSD = new(20.0)
	r.show(snap)
	r.pass(time.Minute)
	if !shopFirst() {
		t.Error("under the pointer: got the rows swapped, want shop still first")
	}
	r.hover("Overview")
	r.pass(time.Second)
	if shopFirst() {
		t.Error("with the pointer gone: got shop first, want the rows sorted again")
	}
}

func TestChartsGiveValuesToThePointerAndTheKeyboard(t *testing.T) {
	r := furnished(t, state.TabUsage)
	r.press("History")
	r.tabTo("All models")
	r.key(fyne.KeyTab)
	r.sees("Tue 10 Mar $14.20 · 160 requests")
	r.key(fyne.KeyLeft)
	r.sees("Mon 9 Mar $28.40 · 320 requests")
	r.key(fyne.KeyEscape)
	r.press("Limits")
	test.MoveMouse(r.w.native.Canvas(), r.find("09:36").AddXY(170, -40))
	r.sees("62% at 12:00")
}

func TestADayWithNoMidnightStartsAtOne(t *testing.T) {
	santiago, err := time.LoadLocation("America/Santiago")
	if err != nil {
		t.Fatal(err)
	}
	q := lastDays(state.ByDay, 1, time.Date(2024, 9, 8, 15, 0, 0, 0, santiago))
	const want = "2024-09-08 01:00:00"
	if got := q.Since.Format(time.DateTime); got != want {
		t.Errorf("start of the day: got %s, want %s", got, want)
	}
}

func TestDaysStartAtLocalMidnightAcrossAClockChange(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	q := lastDays(state.ByDay, 7, noon.In(zone))
	const want = "2026-03-04T00:00:00-05:00 2026-03-11T00:00:00-04:00"
	if got := q.Since.Format(time.RFC3339) + " " + q.Until.Format(time.RFC3339); got != want {
		t.Errorf("the week: got %s, want %s", got, want)
	}
}

func TestALossOfHistoryIsStatedAboveTheTotals(t *testing.T) {
	r := furnished(t, state.TabUsage)
	r.lacks("Totals up to")
	answer(r, state.Usage, func(ctx context.Context, query state.UsageQuery) (state.UsageReport, error) {
		report, err := sampleUsage(ctx, query)
		report.Loss = &state.Loss{Requests: new(int64(1204)), Until: noon}
		return report, err
	})
	r.press("History")
	r.sees("leave out 1,204 lost requests")
	r.shoot("usage-loss")
}
